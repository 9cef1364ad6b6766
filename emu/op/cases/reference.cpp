#include "emu/op/cases/reference.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "emu/base/files.h"
#include "emu/compile/toolchain.h"
#include "emu/op/cases/literal.h"

namespace ascemu::op {
namespace {

using nlohmann::json;

// A socket's path must be short, and the folder's may not be.
template <class Call>
int reach_socket(int socket, int folder, Call call) {
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to(address.sun_path, "/proc/self/fd/{}/references", folder);
  return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof(address));
}

std::string attribute_json(ops::AttrKind kind, const std::string& text) {
  if (kind == ops::AttrKind::String) return Literal{.kind = Literal::Kind::Text, .text = text}.json();
  Literal value = parse_literal(kind > ops::AttrKind::String && !text.starts_with('[') ? "[" + text + "]" : text);
  if (kind == ops::AttrKind::Float) value.kind = Literal::Kind::Real;
  if (kind == ops::AttrKind::Bool) value.kind = Literal::Kind::Bool;
  return value.json();
}

void add_keywords(const ops::OpDef& definition, const Case& stated, const Chip& chip, json& request) {
  json& keywords = request["keywords"] = json::object();
  json& defaults = request["defaults"] = json::object();
  const auto add_text = [&](const char* name, const std::string& text) {
    keywords[name] = attribute_json(ops::AttrKind::String, text);
  };
  add_text("testcase_name", stated.name);
  add_text("full_soc_version", fmt::format("Ascend{}", chip.name));
  add_text("short_soc_version", "Ascend" + split(default_chip_of(chip.generation.name)->aliases, " ")[0]);
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    if (attribute.has_default) defaults[attribute.name] = attribute_json(attribute.kind, attribute.default_text);
    for (const std::string& text : values_named(stated.attributes, attribute.name)) {
      keywords[attribute.name] = attribute_json(attribute.kind, text);
    }
  }
  for (const Named& keyword : stated.keywords) keywords[keyword.name] = keyword.value;
}

// One tensor of a call, and the files in which Python gets and gives it.
struct Exchanged {
  Buffer* buffer;
  const CaseTensor* stated;
  bool is_input;
  bool shape_from_kernel;
  std::string input_file;
  std::string result_file;
};

// An operator without outputs changes its first input.
std::vector<Exchanged> describe_tensors(const ops::OpDef& definition, const Case& stated, OperatorCall& call,
                                        json& request) {
  std::vector<Exchanged> tensors;
  for (const char* list : {"inputs", "outputs", "results"}) request[list] = json::array();
  for (size_t index = 0; index < call.operands().size(); ++index) {
    const Operand& operand = call.operands()[index];
    const CaseOperands& side = operand.is_output ? stated.outputs : stated.inputs;
    const size_t place = operand.is_output ? index - definition.inputs.size() : index;
    json as_given = json::array();
    json as_results = json::array();
    for (Buffer& buffer : call.buffers_of(operand)) {
      const size_t instance = as_given.size();
      const CaseTensor* own = place < side.size() && instance < side[place].size() ? &side[place][instance] : nullptr;
      const Exchanged& tensor = tensors.emplace_back(
          Exchanged{&buffer, own, !operand.is_output, operand.definition->shape_from_kernel,
                    fmt::format("input{}", tensors.size()), fmt::format("result{}", tensors.size())});
      const gert::Tensor& described = call.description_of(buffer);
      const gert::Shape& origin = described.GetOriginShape();
      std::vector<double> range = {-1, 1};
      if (own != nullptr && !own->range.empty()) range.assign(own->range.begin(), own->range.end());
      as_given.push_back({{"file", tensor.input_file},
                          {"type", buffer.tensor.type->name},
                          {"shape", buffer.tensor.shape},
                          {"format", ge::GetFormatName(described.GetStorageFormat())},
                          {"origin_shape", Dims(&origin[0], &origin[0] + origin.GetDimNum())},
                          {"origin_format", ge::GetFormatName(described.GetOriginFormat())},
                          {"range", range}});
      as_results.push_back({{"file", tensor.result_file}, {"type", buffer.tensor.type->name}});
    }
    const auto shaped = [&](const json& list) {
      return operand.definition->presence == ops::DYNAMIC ? list : list.empty() ? json() : list[0];
    };
    request[operand.is_output ? "outputs" : "inputs"].push_back(shaped(as_given));
    if (operand.is_output || (definition.outputs.empty() && index == 0))
      request["results"].push_back(shaped(as_results));
  }
  return tensors;
}

// A result that was rounded to so few bits may land on the next value.
void set_tolerance(const Exchanged& tensor, bool is_quantised) {
  Tensor& expected = *tensor.buffer->expected;
  if (tensor.stated != nullptr) {
    expected.tolerance = tensor.stated->tolerance;
    expected.outlier_share = tensor.stated->outlier_share;
  }
  const DType type = expected.type->part;
  if (is_whole(type)) {
    expected.tolerance.relative.reset();
    expected.outlier_share = 0;
  }
  if (is_quantised && (is_whole(type) || bits_of(type) <= 8)) expected.tolerance.absolute = 1;
  if (type == DType::F8E4M3) expected.tolerance = {0x1p-3, 0x1p-9};
  if (type == DType::F8E5M2 || type == DType::HiF8) expected.tolerance = {0x1p-2, 0x1p-16};
}

}  // namespace

std::vector<std::filesystem::path> reference_files(const Subject& subject) {
  return subject.test_files([&](const std::filesystem::path& file) {
    const std::string name = file.filename();
    // An operator with several has one for each of its interfaces.
    const bool is_ours =
        name == "input.py" || name == "inputs.py" || name.ends_with("golden.py") || name.ends_with("_spec.py");
    if (!is_ours || name.find("aclnn") != name.npos || name.find("e2e") != name.npos || !subject.suits(file))
      return false;
    const std::string text = read_file(file);
    return std::ranges::any_of(std::array{"__golden__", "__input__", "__spec__", "TestSpec"},
                               [&](const char* mark) { return text.find(mark) != text.npos; });
  });
}

References::References(const std::string& python, const std::filesystem::path& scratch, double limit_seconds)
    : limit_seconds_(limit_seconds), scratch_folder_(open(scratch.c_str(), O_PATH | O_CLOEXEC)) {
  const int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  try {
    if (reach_socket(listener, scratch_folder_, bind) != 0 || listen(listener, SOMAXCONN) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a socket for Python");
    }
    const std::filesystem::path script = compile::toolchain().library.parent_path() / "ascemu/reference.py";
    server_.emplace(Command{.words = {python, "-B", script, std::to_string(listener)},
                            .environment = {"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"}});
  } catch (const std::system_error& error) {
    failure_ = error.what();
  }
  close(listener);
}

References::~References() { close(scratch_folder_); }

void References::ask(const std::filesystem::path& folder) const {
  const int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  if (reach_socket(connection, scratch_folder_, connect) == 0) {
    send(connection, folder.c_str(), folder.native().size(), MSG_NOSIGNAL);
    char nothing = 0;
    recv(connection, &nothing, 1, 0);
  }
  close(connection);
}

ReferenceResult References::apply(const Subject& subject, const ops::OpDef& definition, const Case& stated,
                                  OperatorCall& call, const OperatorRequest& request) const {
  json message{{"names", {subject.name(), definition.op_type}}, {"seed", request.seed}, {"seconds", limit_seconds_}};
  bool has_input_function = false;
  for (const std::filesystem::path& file : reference_files(subject)) {
    message["files"].push_back(std::filesystem::absolute(file));
    const std::string text = read_file(file);
    has_input_function |= text.find("__input__") != text.npos || text.find("customize_inputs") != text.npos;
  }
  if (!message.contains("files")) return {"it has no golden.py that registers a function"};
  if (!failure_.empty()) return {.gap = failure_, .inputs_unmade = has_input_function};

  const std::filesystem::path& folder = request.scratch;
  add_keywords(definition, stated, *subject.chip, message);
  const std::vector<Exchanged> tensors = describe_tensors(definition, stated, call, message);
  for (const Exchanged& tensor : tensors) {
    if (tensor.is_input) write_file(folder / tensor.input_file, tensor.buffer->tensor.bytes);
  }
  write_file(folder / "request.json", message.dump(-1, ' ', false, json::error_handler_t::replace));
  ask(folder);
  if (!std::filesystem::exists(folder / "reply.json")) {
    return {.gap = "Python crashed, or ran out of time", .inputs_unmade = has_input_function};
  }

  const json reply = json::parse(read_file(folder / "reply.json"));
  const json& shapes = reply["shapes"];
  ReferenceResult result{reply.value("failure", ""), reply["inputs"] == "made"};
  result.inputs_unmade = has_input_function && !result.inputs_made && !result.gap.empty();
  for (const Exchanged& tensor : tensors) {
    if (!result.inputs_made || !shapes.contains(tensor.input_file)) continue;
    const std::string bytes = read_file(folder / tensor.input_file);
    std::string& own = tensor.buffer->tensor.bytes;
    if (bytes.size() != own.size()) {
      return {.gap = "its input function changes the size of an input", .inputs_unmade = true};
    }
    // Host code has the address.
    std::ranges::copy(bytes, own.begin());
  }
  if (!result.gap.empty()) return result;

  std::vector<std::pair<const Exchanged*, Tensor>> expected;
  for (const Exchanged& tensor : tensors) {
    const Tensor& own = tensor.buffer->tensor;
    if (!shapes.contains(tensor.result_file)) continue;
    Tensor values{own.type, shapes[tensor.result_file].get<Dims>(), read_file(folder / tensor.result_file)};
    if (!tensor.shape_from_kernel && std::ssize(values.bytes) != own.size_in_bytes()) {
      fmt::print("golden.py gives {} as {}, and the case as {}\n", tensor.buffer->name, values.summary(),
                 own.summary());
      result.gap = "golden.py and the case disagree on the size of an output";
      return result;
    }
    if (!tensor.shape_from_kernel) values.shape = own.shape;
    expected.emplace_back(&tensor, std::move(values));
  }
  if (expected.empty()) result.gap = "golden.py gives no result";
  for (auto& [tensor, values] : expected) {
    tensor->buffer->expected = std::move(values);
    tensor->buffer->is_result = true;
    set_tolerance(*tensor, std::ranges::count(reply["quantised"], json(tensor->result_file)) > 0);
  }
  return result;
}

}  // namespace ascemu::op
