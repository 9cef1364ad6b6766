#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "emu/analysis/debug/regions.h"

namespace ascemu::debug {

// A variable, or a part of one. It is of use for as long as the Variables that it came from.
struct Variable {
  std::string name;
  const VariableType* type = nullptr;
  // Its value is in these cells, or in emulated memory at `home`, or else in `own`.
  const uint64_t* cells = nullptr;
  std::optional<Place> home;
  uint64_t own = 0;
  // Of a bit field; `shift` is only for one in emulated memory.
  uint8_t bits = 0;
  uint8_t shift = 0;
  // Why it has no value; null if it has one.
  const char* absence = nullptr;
};

// The bits of up to 8 bytes of emulated memory; nothing if the trace lacks them.
using ReadMemory = std::function<std::optional<uint64_t>(const Place&)>;

// The user's variables as the kernel began the call that issued an instruction. Frames are counted as the calls of its
// site are, from the innermost.
class Variables {
 public:
  // `site` is that of a step inside the instruction, if the cursor is in one.
  Variables(const Catalog& catalog, Ordinal at, ReadMemory read = {}, std::optional<SiteId> site = std::nullopt);

  Ordinal at() const { return at_; }
  size_t frames() const { return frames_.size(); }
  // The innermost of that function.
  std::optional<size_t> frame_of(std::string_view function) const;
  // The innermost whose function has that line.
  std::optional<size_t> frame_around(SourceLine line) const;
  // Why a frame has no variables; empty if it has them.
  std::string absence(size_t frame) const;
  // Those in scope, in the order of their declarations.
  std::vector<Variable> of_frame(size_t frame) const;
  // Template arguments, and the constants of the file.
  std::vector<Variable> constants(size_t frame) const;
  // As the function would find it: a local, a parameter, a member or a constant.
  std::optional<Variable> find(std::string_view name, size_t frame) const;

  // Members or elements, also of what a pointer leads to. A tensor has none: see `region_of`.
  std::vector<Variable> parts(const Variable& variable) const;
  std::optional<Variable> find_member(const Variable& owner, std::string_view name) const;
  bool has_parts(const Variable& variable) const;
  // An element of an array, of a tensor, or of what a pointer leads to.
  std::optional<Variable> element(const Variable& variable, int64_t index) const;
  // Nothing unless it is a number that has a value.
  std::optional<Value> value(const Variable& variable) const;
  // The bytes of a tensor, or those from a pointer to numbers in GM or UB on.
  std::optional<Region> region_of(const Variable& variable) const;
  // "1001", "128 float at UB+0x400", "{rows = 4, …}", "(not recorded)".
  std::string text(const Variable& variable) const;
  std::string type_name(const VariableType& type) const;

  // The API function's, as they were passed; nothing if the instruction is no part of such a call.
  std::optional<std::vector<Variable>> arguments() const;
  // Null if the trace has none for the instruction.
  const VariableState* state() const { return state_.get(); }
  // Every tensor in scope, the innermost first, with the variable's name.
  std::vector<Region> tensors() const;

 private:
  using Object = VariableState::Object;

  const VariableType& type(TypeId id) const { return catalog_.variables.type(id); }
  Variable whole(const Object& object) const { return {"", object.type, state_->cells.data() + object.first_cell}; }
  Variable member(const Variable& owner, const VariableType::Member& member) const;
  std::vector<Variable> members_in_scope(const Object& frame) const;
  std::optional<uint64_t> raw(const Variable& variable) const;
  // Where a pointer leads in GM or UB, as far as that memory or allocation goes.
  std::optional<Place> place_of(const Variable& pointer) const;
  Variable target(const Variable& pointer) const;
  std::optional<Region> local_region(const Variable& tensor) const;
  std::string address_name(const Place& place) const;
  std::string summary(const Variable& variable, int depth) const;
  void add_tensors(const Variable& variable, int depth, std::vector<Region>& tensors) const;

  const Catalog& catalog_;
  Ordinal at_;
  ReadMemory read_;
  const SiteFacts& site_;
  std::shared_ptr<const VariableState> state_;
  // Null for one that the trace lacks.
  std::vector<const Object*> frames_;
  const Object* call_ = nullptr;
};

// Nothing for a type that is no element of a tensor.
std::optional<DType> element_type_of(const VariableType& type);

}  // namespace ascemu::debug
