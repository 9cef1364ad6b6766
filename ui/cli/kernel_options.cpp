#include "ui/cli/kernel_options.h"

#include <algorithm>

namespace ascemu::cli {

const char* const kTensorHelp = R"(
 Compiler flags:
      -D, -I, -O, --cce-auto-sync=off and the others of `ascemu cc --help`

A TENSOR is SOURCE[:TYPE][:SHAPE], where SOURCE is an .npy file, a file of bare bytes, numbers, zeros or random:
  x.npy   x.npy:bfloat16   x.bin:float16:8x2048   0,2:int64   zeros:int32:scalar   random:float32:1000:0.5..2
)";

void declare_kernel_options(cxxopts::Options& options) {
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("output", "Save a result, as .npy or as bare bytes; :TYPE and :SHAPE may follow", text(), "NAME=FILE");
  add("expect", "Compare a result, and show which lines wrote its worst elements", text(), "NAME=TENSOR");
  add("rtol", "Relative tolerance (default: by the type)", text(), "X");
  add("atol", "Absolute tolerance (default: by the type)", text(), "X");
  add("seed", "For random tensors", cxxopts::value<uint64_t>()->default_value("0"), "N");
  add("kernel", "The kernel's name, if there is a choice", text(), "NAME");
}

void read_kernel_options(ProgramCall& call, op::Request& request) {
  const cxxopts::ParseResult& parsed = call.parsed();
  const auto tolerance = [&parsed](const std::string& option) -> std::optional<double> {
    if (parsed.count(option) == 0) return std::nullopt;
    const std::string text = parsed[option].as<std::string>();
    const Number value = op::parse_number(text).value_or(-1);
    if (!(value >= 0)) op::refuse("--{} must be a number from 0 up, not '{}'", option, text);
    return value;
  };
  request.flags = call.invocation();
  for (const compile::Input& input : request.flags.inputs) {
    if (input.word.starts_with('-') || input.is_source()) continue;
    if (!std::filesystem::is_regular_file(input.word)) op::refuse("'{}' is neither an option nor a file", input.word);
  }
  if (request.flags.product != compile::Product::Executable || !request.flags.output.empty()) {
    op::refuse("only `ascemu cc` takes -o, -c and other flags that choose what to make");
  }
  request.scratch = call.scratch().path();
  if (parsed.count("kernel") != 0) request.kernel = parsed["kernel"].as<std::string>();
  request.outputs = named_values(parsed, "output");
  request.expectations = named_values(parsed, "expect");
  request.tolerance = {tolerance("rtol"), tolerance("atol")};
  request.seed = parsed["seed"].as<uint64_t>();
}

std::string take_subject(ProgramCall& call) {
  std::vector<compile::Input>& inputs = call.invocation().inputs;
  const auto subject =
      std::ranges::find_if(inputs, [](const compile::Input& input) { return !input.word.starts_with('-'); });
  if (subject == inputs.end()) return "";
  std::string word = subject->word;
  inputs.erase(subject);
  return word;
}

std::vector<op::Named> named_values(const cxxopts::ParseResult& parsed, const std::string& option,
                                    bool name_is_optional) {
  std::vector<op::Named> values;
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    if (argument.key() != option) continue;
    const std::string& text = argument.value();
    const auto end = std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    const bool has_name = end != text.begin() && end != text.end() && *end == '=';
    if (!has_name && !name_is_optional) op::refuse("--{} takes NAME=VALUE, not '{}'", option, text);
    values.push_back(has_name ? op::Named{{text.begin(), end}, {end + 1, text.end()}} : op::Named{"", text});
  }
  return values;
}

}  // namespace ascemu::cli
