#include "emu/trace/variable_encoder.h"

#include <dlfcn.h>

#include <cstring>
#include <utility>

#include "emu/machine/scalar_access.h"
#include "emu/trace/bytes.h"
#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

// Pointers are followed to this many objects for one instruction.
constexpr size_t kMostReached = 256;

TypeForm form_of(const TypeLayout& layout) { return static_cast<TypeForm>(layout.form); }

uint64_t low_bits(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// It may read a few bytes past a variable, which are masked off.
[[gnu::no_sanitize_address]] uint64_t word_at(const std::byte* address) {
  uint64_t word;
  __builtin_memcpy(&word, address, sizeof word);
  return word;
}

}  // namespace

void VariableEncoder::add_cells(const Type& inner, uint64_t bit_offset, uint64_t bits, Type& type) {
  for (Cell cell : inner.cells) {
    cell.offset += bit_offset / 8;
    if (bits < inner.bytes * 8 && inner.cells.size() == 1) {
      cell.shift = bit_offset % 8;
      cell.mask &= low_bits(bits);
    }
    type.cells.push_back(cell);
  }
}

const VariableEncoder::Type& VariableEncoder::type_of(const TypeLayout* layout) {
  static const Type& none = *new Type;
  if (layout == nullptr) return none;
  if (const auto known = types_.find(layout->key); known != types_.end()) return known->second;
  Type type{.bytes = layout->bits / 8};
  VariableType described{form_of(*layout), layout->name, layout->bits, layout->length, layout->recorded};
  described.first_line = layout->first_line;
  described.last_line = layout->last_line;
  if (described.is_number() || described.is_address()) {
    type.cells = {{0, 0, described.is_address(), low_bits(layout->bits), layout->element}};
  }
  if (described.is_frame()) {
    type.cells = {{offsetof(VariableFrame, outer), 0, true, low_bits(64)},
                  {offsetof(VariableFrame, line), 0, false, low_bits(32)}};
    for (uint32_t i = 0; i < scope_words(layout->members.count); ++i) {
      type.cells.push_back({static_cast<uint32_t>(sizeof(VariableFrame) + 8 * i), 0, false, low_bits(64)});
    }
  }
  for (uint64_t i = 0; i < layout->recorded; ++i) {
    add_cells(type_of(layout->element), i * layout->element->bits, layout->element->bits, type);
  }
  for (const MemberLayout& member : layout->members) {
    if (described.is_frame()) type.starts.push_back(type.cells.size());
    const Type& inner = type_of(member.type);
    add_cells(inner, member.bit_offset, member.bits, type);
    described.members.push_back({member.name, inner.id, member.bit_offset, member.bits});
  }
  if (described.is_frame()) type.starts.push_back(type.cells.size());
  type.id = ++types_described_;
  new_types_.emplace_back(layout, std::move(described));
  return types_[layout->key] = std::move(type);
}

TypesRecord VariableEncoder::take_types() {
  TypesRecord record;
  // What a pointer leads to may hold that pointer, so it is looked up only now. That adds to the list.
  for (size_t next = 0; next < new_types_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    const TypeLayout& layout = *new_types_[next].first;
    VariableType& described = record.types.emplace_back(std::move(new_types_[next].second));
    described.element = type_of(layout.element).id;
    for (const ConstantLayout& constant : layout.constants) {
      described.constants.push_back({constant.name, type_of(constant.type).id, constant.value});
    }
  }
  new_types_.clear();
  return record;
}

// On the live part of the kernel's stack, or among the constants and globals of its program.
bool VariableEncoder::is_readable(const void* address, uint64_t bytes) {
  const void* end = static_cast<const std::byte*>(address) + bytes;
  if (address >= stack_bottom_ && address < end && end <= stack_top_) return true;
  const auto [entry, is_new] = in_program_.try_emplace(end);
  Dl_info ignored;
  if (is_new)
    entry->second = dladdr(address, &ignored) != 0 && dladdr(static_cast<const std::byte*>(end) + 6, &ignored) != 0;
  return entry->second;
}

uint64_t VariableEncoder::pointer_to(uint64_t address, const TypeLayout* target) {
  constexpr uint64_t kUnrecorded = pointer_cell(Target::Unrecorded, 0);
  if (address < kLocalPointerLimit) return pointer_cell(Target::OnChip, address);
  if (address - ascemu_gm_base < kGmWindowBytes) return pointer_cell(Target::Gm, address - ascemu_gm_base);
  const auto* start = reinterpret_cast<const std::byte*>(address);
  if (target == nullptr || form_of(*target) == TypeForm::Opaque || reached_.size() == kMostReached ||
      !is_readable(start, target->bits / 8)) {
    return kUnrecorded;
  }
  const auto [entry, is_new] = part_->numbers.try_emplace({start, target->key}, part_->objects.size());
  if (is_new) {
    const Type& type = type_of(target);
    part_->objects.push_back({start, &type, std::vector<uint64_t>(type.cells.size())});
  }
  if (std::exchange(part_->objects[entry->second].seen, index_) != index_) reached_.push_back(entry->second);
  return pointer_cell(Target::Object, entry->second);
}

void VariableEncoder::put_cells(uint32_t number, Object& object, uint32_t first, uint32_t end) {
  const Cell* cells = object.type->cells.data();
  uint64_t* last = object.cells.data();
  for (uint32_t i = first; i < end; ++i) {
    uint64_t value = word_at(object.address + cells[i].offset) >> cells[i].shift & cells[i].mask;
    if (cells[i].is_pointer) {
      const bool is_outer = i == kOuterCell && !object.type->starts.empty() && value != 0;
      value = pointer_to(value, is_outer ? reinterpret_cast<const VariableFrame*>(value)->layout : cells[i].target);
    }
    if (value == last[i]) [[likely]]
      continue;
    if (!std::exchange(object_begun_, true)) put_number(snapshot_, number + 1);
    put_number(snapshot_, i + 1);
    put_number(snapshot_, zigzag(value - std::exchange(last[i], value)));
  }
}

void VariableEncoder::put_objects() {
  // Looking at one may reach more.
  for (size_t next = 0; next < reached_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    const uint32_t number = reached_[next];
    Object& object = part_->objects[number];
    const Type& type = *object.type;
    object_begun_ = !std::exchange(object.stored, true);
    if (object_begun_) {
      put_number(snapshot_, number + 1);
      put_number(snapshot_, type.id);
    }
    put_cells(number, object, 0, type.starts.empty() ? type.cells.size() : type.starts.front());
    for (size_t member = 0; member + 1 < type.starts.size(); ++member) {
      const bool in_scope = (object.cells[kScopeCell + member / 64] >> member % 64 & 1) != 0;
      if (in_scope) put_cells(number, object, type.starts[member], type.starts[member + 1]);
    }
    if (object_begun_) put_number(snapshot_, 0);
  }
  put_number(snapshot_, 0);
}

void VariableEncoder::put_sources(CoreState& core, const VariableFrame& call) {
  for (uint64_t member = 0; member < call.layout->members.count; ++member) {
    for (const uint32_t load : core.flow.take(kFlowArguments + member, core.frame->line)) {
      if (load == 0) break;
      put_number(snapshot_, member + 1);
      put_number(snapshot_, index_ - load);
    }
  }
}

void VariableEncoder::note(const Step& step, LiveFrames* live) {
  // The user's innermost frame, and the API function that it is calling.
  VariableFrame* frame = live != nullptr ? live->innermost : nullptr;
  const VariableFrame* call = nullptr;
  for (; frame != nullptr && form_of(*frame->layout) == TypeForm::Call; frame = frame->outer) call = frame;
  if (cores_.size() <= step.id.core) {
    if (frame == nullptr) return;
    cores_.resize(step.id.core + 1);
  }
  CoreState& core = cores_[step.id.core];
  // A run of elements is issued after the calls that it stands for.
  const ScalarAccess* access = scalar_access_of(step.insn);
  if (access != nullptr && access->count > 1) frame = nullptr;
  if (!step.insn.kind->marker) core.flow.note_issue(frame != nullptr && step.insn.as<ScalarLoad>() ? step.id.index : 0);

  Part& part = core.part;
  const bool fresh = frame != nullptr && std::exchange(frame->fresh, 0) != 0;
  const bool same_call = std::exchange(core.frame, frame) == frame && !fresh;
  if (same_call && (frame == nullptr || part.first != 0)) {
    part.last = step.id.index;
    return;
  }
  part_ = &part;
  index_ = step.id.index;
  snapshot_.clear();
  reached_.clear();
  put_number(snapshot_, (index_ - part.last_snapshot) << 1 | (same_call ? 1 : 0));
  if (frame != nullptr) {
    live->flow = &core.flow;
    stack_bottom_ = __builtin_frame_address(0);
    stack_top_ = live->stack_top;
  }
  const VariableFrame* root = call != nullptr && frame != nullptr ? call : frame;
  put_number(snapshot_, root != nullptr ? pointer_to(reinterpret_cast<uintptr_t>(root), root->layout) : 0);
  if (root != frame) put_sources(core, *call);
  put_number(snapshot_, 0);
  put_objects();

  // It is added whole, since a signal may end the run at any moment.
  part.bytes += snapshot_;
  bytes_ += snapshot_.size();
  if (part.first == 0) part.first = index_;
  part.last = part.last_snapshot = index_;
}

std::string VariableEncoder::take_chunk() {
  std::string chunk;
  for (size_t slot = 0; slot < cores_.size(); ++slot) {
    const Part part = std::exchange(cores_[slot].part, {});
    if (part.first == 0) continue;
    for (const uint64_t number : {uint64_t{slot}, part.first, part.last}) put_number(chunk, number);
    put_text(chunk, part.bytes);
  }
  in_program_.clear();
  bytes_ = 0;
  return chunk;
}

}  // namespace ascemu
