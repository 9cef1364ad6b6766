#include "emu/analysis/debug/variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/base/unset_pattern.h"
#include "emu/report/present.h"
#include "isa/kernel/position.h"

namespace ascemu::debug {
namespace {

constexpr const char* kNotRecorded = "not recorded";
constexpr int kDeepestType = 16;

// As a lambda keeps its owner.
bool is_owner(const std::string& name) { return name == "this" || name == "__this"; }

Variable without_value(std::string name, const VariableType& type, const char* why) {
  return {.name = std::move(name), .type = &type, .absence = why};
}

// Fewer bits could be the pattern's by chance.
bool is_never_set(const Variable& member) {
  if (!member.type->is_number() || member.type->cells != 1 || (member.type->bits != 32 && member.type->bits != 64))
    return false;
  return (*member.cells ^ kUnsetPattern) << (64 - member.type->bits) == 0;
}

}  // namespace

std::optional<DType> element_type_of(const VariableType& type) {
  if (type.form == TypeForm::Float) {
    return type.name == "__bf16" ? DType::BF16
           : type.bits == 16     ? DType::F16
           : type.bits == 32     ? DType::F32
                                 : DType::F64;
  }
  if (!type.is_number()) return parse_type(type.name);
  for (const DType whole : kAll<DType>) {
    const DTypeSet& kind = type.form == TypeForm::Signed ? kSignedTypes : kUnsignedTypes;
    if (kind.contains(whole) && bits_of(whole) == type.bits) return whole;
  }
  return std::nullopt;
}

Variables::Variables(const Catalog& catalog, Ordinal at, ReadMemory read, std::optional<SiteId> site)
    : catalog_(catalog),
      at_(at),
      read_(std::move(read)),
      site_(catalog.sources.site(site.value_or(catalog.at(at).time.site))) {
  constexpr size_t kDeepestStack = 256;
  const Instruction step = catalog.at(at);
  frames_.resize(site_.calls.size());
  state_ = catalog.variables.at(step.launch.number, step.entry.id());
  if (state_ == nullptr) return;

  // A recorded frame counts only if it is where the instruction's own call stack says.
  const Object* const root = state_->object_at(state_->root);
  const Object* frame = root;
  size_t next = 0;
  for (size_t depth = 0; frame != nullptr && frame->type->is_frame() && depth < kDeepestStack; ++depth) {
    const uint64_t* cells = whole(*frame).cells;
    for (size_t i = next; i < frames_.size() && frame->type->form == TypeForm::Function; ++i) {
      if (site_.calls[i].number != cells[kLineCell] || !site_.functions[i].starts_with(frame->type->name)) continue;
      if (i == 0 && root->type->form == TypeForm::Call && site_.api.starts_with(root->type->name)) call_ = root;
      frames_[i] = frame;
      next = i + 1;
      break;
    }
    frame = state_->object_at(cells[kOuterCell]);
  }
}

std::optional<size_t> Variables::frame_of(std::string_view function) const {
  for (size_t frame = 0; frame < frames_.size(); ++frame) {
    if (frames_[frame] != nullptr && frames_[frame]->type->name == function) return frame;
  }
  return std::nullopt;
}

std::optional<size_t> Variables::frame_around(SourceLine line) const {
  for (size_t frame = 0; frame < frames_.size(); ++frame) {
    const VariableType* function =
        frames_[frame] != nullptr && site_.calls[frame].file == line.file ? frames_[frame]->type : nullptr;
    if (function != nullptr && function->first_line <= line.number && line.number <= function->last_line) return frame;
  }
  return std::nullopt;
}

std::string Variables::absence(size_t frame) const {
  if (frame < frames_.size() && frames_[frame] != nullptr) return {};
  if (catalog_.variables.empty()) {
    return "This trace has no variables. Record it again from the source, or build the program with --variables.";
  }
  return "This function's variables are not recorded at this instruction.";
}

Variable Variables::member(const Variable& owner, const VariableType::Member& member) const {
  Variable part{printable(member.name), &type(member.type)};
  part.absence = owner.absence;
  if (member.bits < part.type->bits) part.bits = member.bits;
  if (owner.cells != nullptr) {
    part.cells = owner.cells + member.first_cell;
    if (part.absence == nullptr && is_never_set(part)) part.absence = "never set";
  } else if (owner.home) {
    const int64_t begin = owner.home->bytes.begin + static_cast<uint32_t>(member.bit_offset / 8);
    part.shift = member.bit_offset % 8;
    part.home = {owner.home->memory, {begin, begin + static_cast<uint32_t>(ceil_div(member.bits + part.shift, 8))}};
  }
  if (part.type->form != TypeForm::Reference) return part;
  Variable referred = target(part);
  referred.name = part.name;
  return referred;
}

std::vector<Variable> Variables::members_in_scope(const Object& frame) const {
  const Variable all = whole(frame);
  std::vector<Variable> variables;
  for (size_t i = 0; i < frame.type->members.size(); ++i) {
    if ((all.cells[kScopeCell + i / 64] >> i % 64 & 1) != 0) variables.push_back(member(all, frame.type->members[i]));
  }
  return variables;
}

std::vector<Variable> Variables::of_frame(size_t frame) const {
  if (!absence(frame).empty()) return {};
  std::vector<Variable> variables = members_in_scope(*frames_[frame]);
  // Our own macros declare these.
  std::erase_if(variables, [](const Variable& it) { return it.name.starts_with("ascemu_"); });
  return variables;
}

std::vector<Variable> Variables::constants(size_t frame) const {
  std::vector<Variable> constants;
  if (!absence(frame).empty()) return constants;
  for (const VariableType* owner : {frames_[frame]->type, &type(frames_[frame]->type->element)}) {
    for (const VariableType::Constant& constant : owner->constants) {
      if (!type(constant.type).is_number() || constant.name.empty()) continue;
      constants.push_back({.name = printable(constant.name), .type = &type(constant.type), .own = constant.value});
    }
  }
  return constants;
}

std::optional<std::vector<Variable>> Variables::arguments() const {
  return call_ != nullptr ? std::optional(members_in_scope(*call_)) : std::nullopt;
}

std::optional<Variable> Variables::find_member(const Variable& owner, std::string_view name) const {
  std::vector<Variable> members = parts(owner);
  for (int depth = 0; depth < kDeepestType; ++depth) {
    // A class's own members come after those of its bases.
    const auto found =
        std::find_if(members.rbegin(), members.rend(), [name](const Variable& it) { return it.name == name; });
    if (found != members.rend()) return *found;
    const auto outer =
        std::find_if(members.begin(), members.end(), [](const Variable& it) { return is_owner(it.name); });
    if (outer == members.end()) break;
    members = parts(*outer);
  }
  return std::nullopt;
}

std::optional<Variable> Variables::find(std::string_view name, size_t frame) const {
  if (!absence(frame).empty()) return std::nullopt;
  const std::vector<Variable> locals = of_frame(frame);
  const auto is_named = [name](const auto& it) { return it.name == name; };
  if (const auto local = std::find_if(locals.rbegin(), locals.rend(), is_named); local != locals.rend()) return *local;
  if (!locals.empty() && is_owner(locals.front().name)) {
    if (std::optional<Variable> found = find_member(locals.front(), name)) return found;
  }
  for (const Variable& constant : constants(frame)) {
    if (constant.name == name) return constant;
  }
  const std::vector<VariableType::Member>& declared = frames_[frame]->type->members;
  const auto other = std::find_if(declared.begin(), declared.end(), is_named);
  if (other == declared.end()) return std::nullopt;
  return without_value(std::string(name), type(other->type), "out of scope, or not set yet");
}

std::optional<uint64_t> Variables::raw(const Variable& variable) const {
  if (variable.absence != nullptr || variable.type->cells == 0) return std::nullopt;
  if (!variable.home) return variable.cells != nullptr ? *variable.cells : variable.own;
  const std::optional<uint64_t> bits = read_ && variable.home->size() <= 8 ? read_(*variable.home) : std::nullopt;
  return bits ? std::optional(*bits >> variable.shift) : std::nullopt;
}

std::optional<Value> Variables::value(const Variable& variable) const {
  const std::optional<DType> known =
      variable.type->is_number() || variable.home ? element_type_of(*variable.type) : std::nullopt;
  const std::optional<uint64_t> bits = known ? raw(variable) : std::nullopt;
  if (!bits) return std::nullopt;
  const uint32_t unused = 64 - (variable.bits != 0 ? std::min<uint32_t>(variable.bits, 64) : bits_of(*known));
  const uint64_t high = *bits << unused;
  const uint64_t extended =
      variable.type->form == TypeForm::Signed ? static_cast<int64_t>(high) >> unused : high >> unused;
  return Value::read(&extended, *known);
}

std::optional<Place> Variables::place_of(const Variable& pointer) const {
  // An address that lies in emulated memory is one of the recording process.
  const std::optional<uint64_t> cell = pointer.home ? std::nullopt : raw(pointer);
  if (!cell) return std::nullopt;
  const auto offset = static_cast<int64_t>(*cell >> 2);
  const Instruction step = catalog_.at(at_);
  if (target_of(*cell) == Target::OnChip) {
    const Generation& generation = catalog_.variables.trace().chip().generation;
    if (!generation.cores[step.core().kind].spaces.contains(Space::UB) || offset >= generation.bytes[Space::UB])
      return {};
    return Place{{Space::UB, step.core()}, {offset, generation.bytes[Space::UB]}};
  }
  for (const GlobalMemory::Allocation& allocation : step.launch.allocations) {
    if (target_of(*cell) == Target::Gm && allocation.offset <= offset && offset < allocation.end()) {
      return Place{{}, {offset, allocation.end()}};
    }
  }
  return std::nullopt;
}

Variable Variables::target(const Variable& pointer) const {
  const VariableType& stated = type(pointer.type->element);
  if (pointer.absence != nullptr) return without_value("", stated, pointer.absence);
  if (const Object* object = pointer.cells != nullptr ? state_->object_at(*pointer.cells) : nullptr)
    return whole(*object);
  // A null pointer cannot be told from one to the start of UB, where a struct seldom lies.
  if (raw(pointer) == 0 && stated.form == TypeForm::Struct) return without_value("", stated, "null");
  const std::optional<Place> place = place_of(pointer);
  const auto bytes = static_cast<uint32_t>(stated.bits / 8);
  if (!place || place->size() < bytes) return without_value("", stated, kNotRecorded);
  return {.type = &stated, .home = Place{place->memory, {place->bytes.begin, place->bytes.begin + bytes}}};
}

std::optional<Variable> Variables::element(const Variable& variable, int64_t index) const {
  const VariableType& inner = type(variable.type->element);
  Variable found{fmt::format("[{}]", index), &inner};
  found.absence = variable.absence;
  const std::optional<Region> region = region_of(variable);
  if (index < 0) return std::nullopt;
  if (region) {
    if (index >= region->matrix.elements() || bits_of(region->matrix.type) < 8) return std::nullopt;
    found.home = region->matrix.place_of(index);
  } else if (variable.type->is_address()) {
    if (index != 0) return without_value(found.name, inner, kNotRecorded);
    found = target(variable);
    found.name = "[0]";
  } else if (variable.type->form != TypeForm::Array || static_cast<uint64_t>(index) >= variable.type->length) {
    return std::nullopt;
  } else if (static_cast<uint64_t>(index) >= variable.type->recorded) {
    found.absence = kNotRecorded;
  } else if (variable.cells != nullptr) {
    found.cells = variable.cells + index * inner.cells;
  } else if (variable.home) {
    const int64_t bytes = static_cast<uint32_t>(inner.bits / 8);
    const int64_t begin = variable.home->bytes.begin + index * bytes;
    found.home = {variable.home->memory, {begin, begin + bytes}};
  }
  return found;
}

bool Variables::has_parts(const Variable& variable) const {
  const Variable shown = variable.type->form == TypeForm::Pointer ? target(variable) : variable;
  return shown.absence == nullptr && (shown.type->form == TypeForm::Struct || shown.type->form == TypeForm::Array);
}

std::vector<Variable> Variables::parts(const Variable& variable) const {
  std::vector<Variable> parts;
  if (!has_parts(variable)) return parts;
  const Variable owner = variable.type->form == TypeForm::Pointer ? target(variable) : variable;
  for (const VariableType::Member& each : owner.type->members) parts.push_back(member(owner, each));
  for (uint64_t i = 0; owner.type->form == TypeForm::Array && i < std::min(owner.type->recorded, owner.type->length);
       ++i) {
    parts.push_back(*element(owner, static_cast<int64_t>(i)));
  }
  return parts;
}

std::optional<Region> Variables::local_region(const Variable& tensor) const {
  const auto bytes = static_cast<int32_t>(tensor.cells[0]);
  const auto begin = static_cast<int32_t>(tensor.cells[1]);
  const auto position = static_cast<AscendC::TPosition>(tensor.cells[2]);
  const Generation& generation = catalog_.variables.trace().chip().generation;
  const CoreId core = catalog_.at(at_).core();
  const bool has_position = position < AscendC::TPosition::MAX;
  const Space space = has_position ? shim::space_of(position, generation.unified()) : Space::UB;
  const int64_t size =
      generation.cores[core.kind].spaces.contains(space) && space != Space::GM ? generation.bytes[space] : 0;
  if (begin < 0 || begin >= size || (!has_position && begin == 0 && bytes == 0)) return std::nullopt;
  return Region{
      .matrix = {{{space, core}, {begin, bytes > 0 ? std::min<int64_t>(int64_t{begin} + bytes, size) : size}}}};
}

std::optional<Region> Variables::region_of(const Variable& variable) const {
  const VariableType& own = *variable.type;
  const std::optional<DType> stated = element_type_of(type(own.element));
  bool is_typed = stated.has_value();
  DType held = DType::U8;
  if (is_typed) held = *stated;
  if (variable.cells == nullptr || variable.absence != nullptr) return std::nullopt;
  std::optional<Region> region;
  if (own.form == TypeForm::LocalTensor && own.cells == 3) {
    region = local_region(variable);
  } else if (own.form == TypeForm::GlobalTensor && own.cells == 2 && target_of(variable.cells[0]) == Target::Gm) {
    if (const std::optional<Place> place = place_of(variable)) {
      Span& bytes = region.emplace(Region{.matrix = {*place}}).matrix.place.bytes;
      const uint64_t elements = std::min<uint64_t>(variable.cells[1], 2 * place->size());
      if (elements != 0) bytes.end = std::min<int64_t>(bytes.end, bytes.begin + ceil_div(elements * bits_of(held), 8));
    }
  } else if (const std::optional<Place> place =
                 own.form == TypeForm::Pointer && is_typed ? place_of(variable) : std::nullopt) {
    region = Region{.matrix = {*place}};
    // Such as GM_ADDR, which says nothing about the data.
    is_typed = held != DType::U8;
  }
  if (!region) return std::nullopt;
  const Place place = region->place();
  const DataHint* hint = catalog_.launch_of(at_).hint_at(place.memory, place.bytes.begin);
  const bool has_hinted_type = hint != nullptr && hint->type;
  if (!is_typed && has_hinted_type) held = *hint->type;
  region->matrix = {place, held, Layout::ND, 0};
  if (hint != nullptr && (!is_typed || hint->type == held) && hint->rows * hint->columns <= region->matrix.elements()) {
    region->matrix = {place, region->matrix.type, hint->layout, hint->columns, hint->rows};
  }
  region->name = variable.name;
  region->is_variable = true;
  region->type_known = is_typed || has_hinted_type;
  region->site = catalog_.at(at_).time.site;
  return region;
}

void Variables::add_tensors(const Variable& variable, int depth, std::vector<Region>& tensors) const {
  constexpr int kDeepestOwner = 3;
  constexpr size_t kMostTensors = 1024;
  const VariableType& own = *variable.type;
  if (own.is_tensor()) {
    if (std::optional<Region> region = region_of(variable)) tensors.push_back(std::move(*region));
    return;
  }
  const bool holds_numbers = own.form == TypeForm::Array && type(own.element).is_number();
  if (depth == kDeepestOwner || holds_numbers || tensors.size() >= kMostTensors) return;
  for (Variable& part : parts(variable)) {
    if (part.cells == nullptr || part.type->is_number()) continue;
    const char* link = own.form == TypeForm::Array ? "" : own.form == TypeForm::Pointer ? "->" : ".";
    if (!is_owner(variable.name)) part.name = fmt::format("{}{}{}", variable.name, link, part.name);
    add_tensors(part, depth + 1, tensors);
  }
}

std::vector<Region> Variables::tensors() const {
  std::vector<Region> tensors;
  for (size_t frame = 0; frame < frames(); ++frame) {
    const std::vector<Variable> variables = of_frame(frame);
    for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable)
      add_tensors(*variable, 0, tensors);
  }
  return tensors;
}

std::string Variables::type_name(const VariableType& named) const {
  std::string suffix;
  const VariableType* inner = &named;
  for (int depth = 0; (inner->is_address() || inner->form == TypeForm::Array) && depth < kDeepestType; ++depth) {
    suffix.insert(0, inner->form == TypeForm::Array     ? fmt::format("[{}]", inner->length)
                     : inner->form == TypeForm::Pointer ? "*"
                                                        : "");
    inner = &type(inner->element);
  }
  const VariableType& held = inner->is_tensor() ? type(inner->element) : *inner;
  const bool is_plain = held.is_number() && held.form != TypeForm::Bool && held.constants.empty();
  const std::optional<DType> known = is_plain ? element_type_of(held) : std::nullopt;
  const std::string name = known               ? spelling_of(*known)
                           : &held == &type(0) ? "void"
                                               : printable(held.name.substr(0, held.name.find('<')));
  return (inner->is_tensor() ? fmt::format("{}<{}>", name_of(inner->form), name) : name) + suffix;
}

std::string Variables::address_name(const Place& place) const {
  if (place.memory.space == Space::GM) {
    const RegionFinder regions(catalog_);
    if (const std::optional<Region> around = regions.region_at({}, place.bytes.begin, at_)) {
      const int64_t offset = place.bytes.begin - around->place().bytes.begin;
      return offset == 0 ? around->name : fmt::format("{}{:+#x}", around->name, offset);
    }
  }
  return address_text(place.memory.space, place.bytes.begin);
}

std::string Variables::summary(const Variable& variable, int depth) const {
  constexpr size_t kMostLetters = 60;
  const VariableType& own = *variable.type;
  if (variable.absence != nullptr) return fmt::format("({})", variable.absence);
  if (const std::optional<Value> number = value(variable)) {
    if (own.form == TypeForm::Bool) return number->bits != 0 ? "true" : "false";
    for (const VariableType::Constant& enumerator : own.constants) {
      if (Value::read(&enumerator.value, number->type) == *number) return printable(enumerator.name);
    }
    return number->text();
  }
  const std::optional<Region> region = region_of(variable);
  if (own.is_tensor() && variable.cells != nullptr) {
    if (!region) return "(no memory on this core)";
    return fmt::format("{} {} at {}", region->matrix.elements(), spelling_of(region->matrix.type),
                       address_name(region->place()));
  }
  if (own.form == TypeForm::Pointer && !has_parts(variable)) {
    const std::optional<uint64_t> cell = variable.home ? std::nullopt : raw(variable);
    if (cell && target_of(*cell) == Target::OnChip) return fmt::format("{:#x}", *cell >> 2);
    if (const std::optional<Place> place = place_of(variable)) return "at " + address_name(*place);
    const Variable pointee = target(variable);
    return depth == 0 && pointee.absence == nullptr ? "→ " + summary(pointee, 1)
                                                    : "(a pointer to what is not recorded)";
  }
  if (!has_parts(variable)) return own.cells == 0 ? "(contents not recorded)" : "(not recorded)";
  if (depth != 0) return "{…}";
  std::string text;
  for (const Variable& part : parts(variable)) {
    if (part.type->cells == 0) continue;
    if (!text.empty()) text += ", ";
    if (text.size() > kMostLetters) return "{" + text + "…}";
    if (own.form != TypeForm::Array) text += part.name + " = ";
    text += part.type->is_tensor() ? "…" : summary(part, 1);
  }
  return "{" + text + "}";
}

std::string Variables::text(const Variable& variable) const { return summary(variable, 0); }

}  // namespace ascemu::debug
