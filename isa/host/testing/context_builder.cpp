#include "isa/host/testing/context_builder.h"

#include <charconv>

namespace ascemu::host {
namespace {

// The contexts that a test has built, which it may hand to a tiling function in any order.
std::map<const void*, std::weak_ptr<BuiltContext>>& built_contexts() {
  static std::map<const void*, std::weak_ptr<BuiltContext>> contexts;
  return contexts;
}

// Tests often give their context a made-up type.
std::string last_type_asked_for;

std::vector<std::optional<gert::Tensor>> copies_of(const std::vector<gert::Tensor*>& tensors,
                                                   const std::map<size_t, gert::CompileTimeTensorDesc>& descriptions) {
  std::vector<std::optional<gert::Tensor>> copies(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (tensors[i] == nullptr) continue;
    const auto description = descriptions.find(i);
    copies[i] =
        description == descriptions.end()
            ? *tensors[i]
            : gert::Tensor(tensors[i]->GetShape(), description->second.GetFormat(), description->second.GetDataType());
  }
  return copies;
}

ge::graphStatus note_tiling_call(gert::TilingContext* context) {
  const std::shared_ptr<BuiltContext> built = built_contexts()[context].lock();
  if (built == nullptr) return ge::GRAPH_FAILED;
  unit_tests().on_tiling(last_type_asked_for, built->call);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

UnitTests& unit_tests() {
  static UnitTests tests;
  return tests;
}

void ContextDraft::add_attribute(bool value) { call.attributes.emplace_back(value ? "true" : "false"); }

void ContextDraft::add_attribute(int64_t value) { call.attributes.push_back(std::to_string(value)); }

void ContextDraft::add_attribute(float value) {
  char digits[32];
  call.attributes.emplace_back(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

void ContextDraft::add_attribute(const ge::AscendString& value) { call.attributes.emplace_back(value.GetString()); }

void ContextDraft::join_attributes(size_t first) {
  std::string list = "[";
  for (size_t i = first; i < call.attributes.size(); ++i) list.append(i == first ? "" : ",").append(call.attributes[i]);
  call.attributes.resize(first);
  call.attributes.push_back(list + "]");
}

std::shared_ptr<BuiltContext> ContextDraft::build() const {
  auto built = std::make_shared<BuiltContext>();
  built->call = call;
  built->call.inputs = copies_of(inputs, input_descriptions);
  built->call.outputs = copies_of(outputs, output_descriptions);
  built_contexts()[&built->context] = built;
  return built;
}

}  // namespace ascemu::host

namespace gert {

const OpImpl::OpImplFunctions* OpImplSpaceRegistryV2::GetOpImpl(const char* op_type) const {
  constexpr auto kSucceed = [](auto*... /*arguments*/) { return ge::GRAPH_SUCCESS; };
  static const OpImpl::OpImplFunctions kFunctions{ascemu::host::note_tiling_call, kSucceed, kSucceed, kSucceed,
                                                  kSucceed};
  ascemu::host::last_type_asked_for = op_type;
  return &kFunctions;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance() {
  static DefaultOpImplSpaceRegistryV2 registry;
  return registry;
}

}  // namespace gert
