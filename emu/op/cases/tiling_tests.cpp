#include "emu/op/cases/tiling_tests.h"

#include <dlfcn.h>
#include <unistd.h>

#include <numeric>
#include <utility>

#include "emu/base/process.h"
#include "emu/compile/invocation.h"
#include "emu/op/cases/made_up_data.h"
#include "emu/op/cases/simple_cases.h"
#include "emu/op/cases/test_library.h"
#include "emu/op/cases/verdict.h"
#include "emu/op/combinations.h"
#include "emu/report/present.h"
#include "isa/host/testing/unit_tests.h"

namespace ascemu::op {
namespace {

constexpr unsigned kSecondsForATest = 10;
// Tests give host code only lists of axes and sizes, and a longer one is seldom all there.
constexpr int64_t kMostConstantValues = 4096;

Dims axes_of(const gert::Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

CaseTensor case_tensor_of(const gert::Tensor& given) {
  CaseTensor tensor{find_element_type(given.GetDataType()), axes_of(given.GetStorageShape()), given.GetStorageFormat(),
                    axes_of(given.GetOriginShape()), given.GetOriginFormat()};
  // Tests often fill in only the shape that the tiling reads.
  if (tensor.origin_shape->empty()) tensor.origin_shape = tensor.shape;
  if (tensor.shape->empty()) tensor.shape = tensor.origin_shape;
  if (tensor.format == *tensor.origin_format) tensor.origin_shape = tensor.shape;
  const int64_t count = Tensor{tensor.type, *tensor.shape}.elements();
  if (given.GetAddr() == nullptr || tensor.type == nullptr || count > kMostConstantValues) return tensor;
  for (int64_t i = 0; i < count * tensor.type->parts(); ++i) {
    tensor.values.push_back(Value::read(given.GetAddr(), tensor.type->part, i).exact());
  }
  return tensor;
}

// Where the test's counts do not add up, each tensor is an operand, and a list takes those that are too many.
CaseOperands case_operands_of(const std::vector<std::optional<gert::Tensor>>& tensors, std::vector<uint32_t> counts,
                              const std::deque<ops::OpParamDef>& declared) {
  if (counts.size() > declared.size() || std::reduce(counts.begin(), counts.end(), size_t{0}) != tensors.size()) {
    counts.assign(declared.size(), 1);
    const size_t lists = std::ranges::count(declared, ops::DYNAMIC, &ops::OpParamDef::presence);
    for (size_t i = 0; i < declared.size() && tensors.size() > declared.size(); ++i) {
      if (declared[i].presence == ops::DYNAMIC) counts[i] += (tensors.size() - declared.size()) / lists;
    }
  }
  CaseOperands operands(declared.size());
  size_t next = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    for (const size_t end = next + counts[i]; next < std::min(end, tensors.size()); ++next) {
      const std::optional<gert::Tensor>& tensor = tensors[next];
      if (!tensor || (declared[i].presence == ops::OPTIONAL && tensor->GetDataType() == ge::DT_UNDEFINED)) continue;
      if (operands[i].empty() || declared[i].presence == ops::DYNAMIC) operands[i].push_back(case_tensor_of(*tensor));
    }
    if (operands[i].empty() && declared[i].presence == ops::REQUIRED) operands[i].push_back({.shape = Dims{}});
  }
  return operands;
}

// As a graph would before the call, if the two formats only order the same axes.
bool reorder_axes(CaseTensor& tensor, ge::Format wanted) {
  const std::string_view to = ge::GetFormatName(wanted);
  const std::string_view from = tensor.format == ge::FORMAT_ND ? to : ge::GetFormatName(tensor.format);
  if (!tensor.shape || tensor.shape->size() != to.size() || !std::ranges::is_permutation(from, to)) return false;
  Dims shape;
  for (const char axis : to) shape.push_back((*tensor.shape)[from.find(axis)]);
  tensor.shape = tensor.origin_shape = shape;
  tensor.format = wanted;
  tensor.origin_format = wanted;
  return true;
}

// A tiling reads few of its operands' types, so its tests are careless with the rest, and leave out an input that is
// also an output.
void fit_to_definition(const ops::OpDef& definition, Case& call) {
  Combinations combinations(definition);
  for (size_t i = 0; i < call.inputs.size() + call.outputs.size(); ++i) {
    const bool is_input = i < call.inputs.size();
    const std::string& name = is_input ? definition.inputs[i].name : definition.outputs[i - call.inputs.size()].name;
    std::vector<CaseTensor>& operand = is_input ? call.inputs[i] : call.outputs[i - call.inputs.size()];
    const size_t twin =
        std::ranges::find(definition.outputs, name, &ops::OpParamDef::name) - definition.outputs.begin();
    if (!operand.empty() && operand[0].type == nullptr && twin < call.outputs.size()) operand = call.outputs[twin];
    if (operand.empty() || operand[0].type == nullptr) continue;
    combinations.prefer(i, operand[0].type->code);
    const ElementType* allowed = find_element_type(combinations.type_of(i));
    if (allowed != nullptr && allowed != operand[0].type) {
      combinations.prefer(i, allowed->code);
      for (CaseTensor& tensor : operand) tensor.type = allowed;
      call.guess = "the type of " + name;
    }
    combinations.prefer(i, operand[0].format);
    const ge::Format format = combinations.format_of(i);
    for (CaseTensor& tensor : operand) {
      if (format == ge::FORMAT_ND || format == tensor.format) continue;
      if (reorder_axes(tensor, format)) call.guess = "the format of " + name;
    }
  }
}

Case case_of(const host::UnitTest& test, const host::TilingCall& given, const ops::OpDef& definition) {
  Case call{test.name, fmt::format("{}:{}", display_path(test.file), test.line),
            case_operands_of(given.inputs, given.input_counts, definition.inputs),
            case_operands_of(given.outputs, given.output_counts, definition.outputs)};
  for (size_t i = 0; i < std::min(given.attributes.size(), definition.attributes.size()); ++i) {
    call.attributes.push_back({definition.attributes[i].name, given.attributes[i]});
  }
  fit_to_definition(definition, call);
  fill_lists(definition, call);
  make_up_data(definition, call);
  return call;
}

// A test may crash on the tiling that it never got, so what it has given is saved at each step.
std::vector<Case> cases_of_test(const host::UnitTest& test, const ops::OpDef& definition,
                                const std::filesystem::path& file) {
  write_file(file, encode_cases({}));
  Child([&] {
    alarm(kSecondsForATest);
    std::vector<Case> cases;
    bool last_may_go = false;
    host::unit_tests().on_tiling = [&](const std::string& op_type, const host::TilingCall& given) {
      last_may_go = op_type == definition.op_type;
      if (last_may_go) cases.push_back(case_of(test, given, definition));
      replace_file(file, encode_cases(cases));
    };
    host::unit_tests().on_failure_expected = [&] {
      if (std::exchange(last_may_go, false)) cases.pop_back();
      replace_file(file, encode_cases(cases));
    };
    try {
      test.run();
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
    return 0;
  }).wait();
  return decode_cases(read_file(file));
}

}  // namespace

std::vector<std::filesystem::path> tiling_test_files(const Subject& subject) {
  std::vector<std::filesystem::path> files = subject.test_files([](const std::filesystem::path& file) {
    if (compile::language_of(file) != compile::Language::Cxx) return false;
    const std::string text = read_file(file);
    const auto has = [&](const char* word) { return text.find(word) != text.npos; };
    return (has("TilingContextPara") || has("TilingContextFaker") || has("tiling_context_")) && !has("ICPU_RUN_KF");
  });
  std::ranges::stable_partition(
      files, [&](auto& file) { return !chips_named_by(file.lexically_relative(subject.folder)).empty(); });
  return files;
}

std::vector<Case> read_tiling_tests(const std::filesystem::path& file, const LoadedOperator& loaded,
                                    const Request& request) {
  const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
  const std::filesystem::path found = request.scratch / "tested";
  const auto give_up = [&](const std::string& why) {
    Case skipped{file.stem(), display_path(whole)};
    skipped.settle(Outcome::Skipped, "its tiling tests give no cases: " + why);
    write_file(found, encode_cases({skipped}));
  };
  give_up("they crash as they load");
  // What the tests' copies of the operator's headers register must not reach this process.
  Child([&] {
    try {
      host::unit_tests().program = test_program_for(whole);
      if (dlopen(build_test_library(whole, loaded.project(), request).c_str(), RTLD_LAZY) == nullptr) {
        const std::string error = dlerror();
        throw std::runtime_error(error.substr(error.find(": ") + 2));
      }
      std::vector<host::UnitTest> tests;
      for (const auto& make : host::unit_tests().makers) make(tests);
      std::vector<Case> cases;
      for (const host::UnitTest& test : tests) {
        std::ranges::move(cases_of_test(test, loaded.definition(), request.scratch / "test"),
                          std::back_inserter(cases));
      }
      write_file(found, encode_cases(cases));
    } catch (const std::exception& error) {
      give_up(first_build_error(error.what()));
    }
    _exit(0);
    return 0;
  }).wait();
  return decode_cases(read_file(found));
}

}  // namespace ascemu::op
