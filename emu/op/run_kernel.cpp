#include "emu/base/files.h"
#include "emu/op/file_types.h"
#include "emu/op/library.h"
#include "emu/op/parameter_values.h"
#include "emu/op/project.h"
#include "emu/op/results.h"
#include "emu/op/run.h"
#include "emu/op/structs.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

bool is_json(const std::string& value) { return value.starts_with('{') || has_ending(value, ".json"); }

// Turns what the command line gives for each parameter into its value.
class KernelArguments {
 public:
  KernelArguments(const LaunchRequest& request, const LoadedKernel& kernel) : request_(request), kernel_(kernel) {
    const std::vector<std::string>& names = kernel.names();
    std::vector<Named> named = request.arguments;
    std::erase_if(named, [](const Named& argument) { return argument.name.empty(); });
    check_names(named, "--arg", names);
    check_names(request.outputs, "--output", names);
    check_names(request.expectations, "--expect", names);
    const std::vector<std::string> in_order = values_named(request.arguments, "");
    auto next = in_order.begin();
    for (size_t i = 0; i < names.size(); ++i) {
      std::optional<std::string> text = only_value(named, "--arg", names[i]);
      if (!text && next != in_order.end()) text = *next++;
      values.push_back(value_of(i, text));
    }
    if (next != in_order.end())
      refuse("--arg {} is one too many; the kernel takes ({})", *next, fmt::join(names, ", "));
  }

  ~KernelArguments() { System::current().machine().stop_observing(types_); }

  void watch_file_types() {
    System& system = System::current();
    for (const size_t index : untyped_) types_.watch(buffers[index], *system.gm_offset(buffers[index].address));
    if (!untyped_.empty()) system.machine().observe(types_);
  }

  std::vector<std::string> values;
  std::vector<Buffer> buffers;

 private:
  static std::optional<std::string> only_value(const std::vector<Named>& given, const char* option,
                                               const std::string& name) {
    const std::vector<std::string> found = values_named(given, name);
    if (found.size() > 1) refuse("{} {} is given {} times", option, name, found.size());
    return found.empty() ? std::nullopt : std::optional(found[0]);
  }

  template <class Text>
  static std::optional<Text> text_for(const std::vector<Named>& given, const char* option, const std::string& name) {
    const std::optional<std::string> value = only_value(given, option, name);
    return value ? std::optional(Text(fmt::format("{} {}", option, name), *value)) : std::nullopt;
  }

  std::string value_of(size_t index, const std::optional<std::string>& text) {
    const auto& [is_pointer, type] = kernel_.parameters()[index];
    const std::string& name = kernel_.names()[index];
    const std::string label = "--arg " + name;
    const auto output = text_for<TensorText>(request_.outputs, "--output", name);
    auto expectation = text_for<TensorSource>(request_.expectations, "--expect", name);
    const bool is_result = output || expectation;
    if (!text && !is_result)
      refuse("{}=VALUE is missing; the kernel takes ({})", label, fmt::join(kernel_.names(), ", "));
    const bool is_tensor =
        is_pointer && (!text || (*text != "null" && !is_json(*text) && !text->starts_with("workspace:")));
    if (is_tensor) return tensor_value(index, text, output, expectation);
    if (is_result) refuse("{} is not a tensor, so it cannot be saved or compared", name);
    if (!is_pointer) return type.type.kind == 's' ? struct_bytes(type, *text, label) : scalar_bytes(type, *text, label);
    if (*text == "null") return pointer_value(nullptr);
    if (!is_json(*text)) return workspace_value(index, *text, label);
    const host::Reflection& pointee = type.type.kind == 's' ? type : kernel_.tiling_struct();
    if (pointee.type.kind != 's') refuse("{}: say which struct the JSON fills, with --tiling-struct NAME", label);
    return pointer_value(upload_bytes(name, struct_bytes(pointee, *text, label)));
  }

  static std::string struct_bytes(const host::Reflection& type, const std::string& text, const std::string& label) {
    if (!text.starts_with('{') && !std::filesystem::exists(text)) {
      refuse("{} is a struct, so it takes JSON or a file of its bytes; there is no file '{}'", label, text);
    }
    std::string given = text.starts_with('{') ? text : read_file(text);
    if (is_json(text)) return struct_from_json(layout_of(type), given, label);
    if (given.size() != type.type.bytes)
      refuse("{}: {} has {} bytes, and the struct has {}", label, text, given.size(), type.type.bytes);
    return given;
  }

  std::string workspace_value(size_t index, const std::string& text, const std::string& label) const {
    const std::optional<Number> user_bytes = parse_number(text.substr(text.find(':') + 1));
    uint32_t bytes = 0;
    if (!user_bytes || !store_number({'u', sizeof(bytes)}, *user_bytes, &bytes)) {
      refuse("{} must be workspace:BYTES, with less than 4 GiB, not '{}'", label, text);
    }
    kernel_.take_as_workspace(index);
    return pointer_value(
        allocate_blocks("the workspace", int64_t{System::current().chip().generation.system_workspace_bytes} + bytes));
  }

  // What --arg leaves open, --output or --expect may say, and then the pointer's own type.
  std::string tensor_value(size_t index, const std::optional<std::string>& text,
                           const std::optional<TensorText>& output, std::optional<TensorSource>& expectation) {
    const std::string& name = kernel_.names()[index];
    TensorSource source("--arg " + name, text.value_or("empty"));
    const TensorText* hints[] = {output ? &*output : nullptr, expectation ? &*expectation : nullptr};
    const ElementType* pointee = pointee_of(kernel_.parameters()[index].type);
    const bool is_typed = pointee != nullptr;
    for (const TensorText* hint : hints) {
      if (hint != nullptr && source.type == nullptr && (hint == hints[0] || !is_typed)) source.type = hint->type;
      if (hint != nullptr && !source.shape) source.shape = hint->shape;
    }
    if (!text && !source.shape)
      refuse("{} needs a type and a shape, as in --output {}={}.npy:float16:8x2048", name, name, name);
    Buffer& buffer = buffers.emplace_back(
        Buffer{name, source.make(is_typed ? *pointee : *find_element_type(ge::DT_UINT8), request_.seed)});
    if (is_typed && !can_pass_as(*buffer.tensor.type, *pointee)) {
      refuse("{} is {}, and the kernel takes {} there; add :{} to its value to convert it", source.label,
             buffer.tensor.type->name, pointee->name, pointee->name);
    }
    buffer.plan_result(hints[0], expectation ? &*expectation : nullptr);
    buffer.upload();
    if (!is_typed && source.type_is_the_files()) untyped_.push_back(buffers.size() - 1);
    return pointer_value(buffer.address);
  }

  const LaunchRequest& request_;
  const LoadedKernel& kernel_;
  FileTypes types_;
  // The buffers whose type only their file gives.
  std::vector<size_t> untyped_;
};

}  // namespace

bool run_kernel(System& system, const LaunchRequest& request) {
  const System::Scope scope(system);
  if (!std::filesystem::is_regular_file(request.file)) refuse("{} is not a file", request.file.string());
  KernelBuild build{.file = request.file,
                    .kernel = request.kernel.empty() ? only_kernel_in(request.file, "--kernel") : request.kernel,
                    .tiling_key = request.tiling_key,
                    .tiling_struct = request.tiling_struct};
  if (!build.tiling_struct.empty()) {
    build.flags.push_back("-DASCEMU_KEYED_TILING=" + build.tiling_struct);
  } else if (std::ranges::any_of(request.arguments, is_json, &Named::value)) {
    build.tiling_struct = tiling_struct_named_in(request.file);
  }
  const LoadedKernel kernel(request, build);
  KernelArguments arguments(request, kernel);
  const Writers writers(arguments.buffers);
  arguments.watch_file_types();
  Temporaries temporaries;
  return kernel.launch(arguments.values, {request.blocks}, temporaries).ok() &&
         system.synchronize(StreamId::Default).ok() && deliver_results(arguments.buffers, writers, request.tolerance);
}

}  // namespace ascemu::op
