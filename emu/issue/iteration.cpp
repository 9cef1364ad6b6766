#include "emu/issue/iteration.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>

#include "emu/machine/bounds.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {
namespace {

bool is_in_gm(const Access& access) { return access.at.space == Space::GM; }

size_t words_of(const Insn& insn) { return ceil_div(insn.kind->bytes, sizeof(uint64_t)); }

Ref* only_gm_operand(const InsnKind& kind, void* insn) {
  Ref* found = nullptr;
  for (const uint16_t position : kind.operands) {
    auto* operand = reinterpret_cast<Ref*>(static_cast<std::byte*>(insn) + position);
    // No allocation starts at 0, which is where an unused operand points.
    if (operand->space != Space::GM || operand->offset == 0) continue;
    if (found != nullptr) return nullptr;
    found = operand;
  }
  return found;
}

const Flag* flag_of(const Insn& insn) {
  if (const auto* set = insn.as<SetFlag>()) return set;
  return insn.as<WaitFlag>();
}

// Auto sync has to see the others.
bool is_flag_apart_from_s(const Insn& insn) {
  const Flag* flag = flag_of(insn);
  return flag != nullptr && flag->from != Pipe::S && flag->to != Pipe::S;
}

bool stays_in_its_pipe(const Iteration::Entry& entry) {
  const Insn& insn = entry.decoded.insn;
  const Pipe pipe = entry.decoded.pipe;
  if (pipe == Pipe::S) return insn.as<QueueCall>() || insn.as<DefineBuffer>() || insn.as<SetRegister>();
  if (insn.as<Barrier>() != nullptr) return pipe == Pipe::V;
  return (pipe == Pipe::V || pipe == Pipe::MTE1) && insn.kind->execute != nullptr && !entry.touches_gm;
}

}  // namespace

void Iteration::clear() {
  next_ = nullptr;
  size_ = 0;
  words_.clear();
}

void Iteration::add(const Decoded& decoded, uint64_t signature, bool inserted) {
  if (size_ == entries_.size()) entries_.emplace_back();
  Entry& entry = entries_[size_++];
  entry.decoded = decoded;
  entry.decoded.repeated = true;
  entry.signature = signature;
  entry.inserted = inserted;
  const size_t first_word = words_.size();
  words_.resize(first_word + words_of(decoded.insn));
  std::memcpy(&words_[first_word], decoded.insn.data, decoded.insn.kind->bytes);
}

bool Iteration::start(Core& core) {
  core_ = &core;
  link();
  if (!flags_balance()) return false;
  if (std::ranges::none_of(core.machine().observers(), &Observer::needs_every_step)) bind();
  next_ = entries_.data();
  started_at_ = core.issued();
  return true;
}

void Iteration::link() {
  uint64_t* data = words_.data() + words_.size();
  Entry* following = entries_.data();
  for (size_t i = size_; i-- > 0;) {
    Entry& entry = entries_[i];
    entry.decoded.insn.data = data -= words_of(entry.decoded.insn);
    entry.own = entry.inserted ? following->own : &entry;
    entry.following = std::exchange(following, &entry);
    entry.touches_gm = std::ranges::any_of(entry.decoded.touched, is_in_gm);
    entry.gm_operand = entry.touches_gm ? only_gm_operand(*entry.decoded.insn.kind, data) : nullptr;
    entry.quick_kind = nullptr;
    entry.stack = 0;
    entry.bound = false;
  }
}

bool Iteration::flags_balance() {
  std::map<std::tuple<Pipe, Pipe, int32_t>, int64_t> balances;
  for (const Entry& entry : entries()) {
    const Insn& insn = entry.decoded.insn;
    if (const Flag* flag = flag_of(insn)) balances[{flag->from, flag->to, flag->id}] += insn.as<SetFlag>() ? 1 : -1;
  }
  return std::ranges::all_of(balances, [](const auto& it) { return it.second == 0; });
}

void Iteration::bind() {
  // A pipe learns what S has waited for through its next step, which must then be seen. That may be in the next
  // iteration.
  EnumSet<Pipe> informed;
  for (size_t i = 0; i < 2 * size_; ++i) {
    Entry& entry = entries_[i < size_ ? i : i - size_];
    const Pipe pipe = entry.decoded.pipe;
    const bool unseen = stays_in_its_pipe(entry) && (pipe == Pipe::S || informed.contains(pipe));
    entry.bound = unseen || is_flag_apart_from_s(entry.decoded.insn);
    informed = pipe == Pipe::S && !unseen ? EnumSet<Pipe>() : informed | pipe;
  }
  bool all_bound = true;
  for (Entry& entry : entries()) {
    if (entry.bound) entry.effect = core_->bind(entry.decoded);
    all_bound = all_bound && entry.bound;
    if (!entry.inserted && std::exchange(all_bound, true)) entry.quick_kind = entry.decoded.insn.kind;
  }
}

Decoded* Iteration::recognise(const Insn& insn, SiteId site) {
  Entry& entry = *next_->own;
  Decoded& decoded = entry.decoded;
  if (site != decoded.site || insn.kind != decoded.insn.kind || !insn.payload.empty()) return nullptr;
  if (entry.gm_operand != nullptr) {
    const auto position =
        reinterpret_cast<std::byte*>(entry.gm_operand) - static_cast<const std::byte*>(decoded.insn.data);
    const Ref& now = *reinterpret_cast<const Ref*>(static_cast<const std::byte*>(insn.data) + position);
    const auto moved = static_cast<int64_t>(static_cast<uint64_t>(now.offset) - entry.gm_operand->offset);
    // No rule asks more of an address in GM than alignment to an element or a block.
    if (moved % kBlockBytes != 0) return nullptr;
    entry.gm_operand->offset = now.offset;
    decoded.touched.move(Space::GM, moved);
    const GlobalMemory& gm = core_->machine().gm();
    const auto strays = [&gm](const Access& it) {
      return is_in_gm(it) && (!stays_in_allocation(it, gm) || it.end() > stated_end(it.at));
    };
    if (std::ranges::any_of(decoded.touched, strays)) return nullptr;
  }
  return insn.kind->equal(insn.data, decoded.insn.data) ? &decoded : nullptr;
}

// The last whole iteration stands for all that were run, since an access stands for the same pipe's earlier ones to its
// bytes. Flags need the iteration before it too, since a wait may take a set from there.
void Iteration::stop(const std::function<void(const Decoded&)>& visit_unfinished_iteration) {
  const uint64_t whole_iterations = steps_run() / size_;
  uint64_t index = started_at_ + (whole_iterations - std::min<uint64_t>(whole_iterations, 2)) * size_;
  Footprint on_chip;
  const auto catch_up = [&](const Entry& entry, uint64_t executions) {
    const Decoded& decoded = entry.decoded;
    if (entry.touches_gm) (on_chip = decoded.touched).erase(Space::GM);
    const bool missed = entry.bound && flag_of(decoded.insn) != nullptr;
    core_->catch_up({{core_->slot(), index},
                     decoded.pipe,
                     decoded.site,
                     decoded.insn,
                     entry.touches_gm ? on_chip : decoded.touched},
                    missed ? executions : 0);
  };
  for (const Entry& entry : entries().first(whole_iterations >= 2 ? size_ : 0)) {
    ++index;
    if (flag_of(entry.decoded.insn) != nullptr) catch_up(entry, whole_iterations - 1);
  }
  for (const Entry& entry : entries().first(whole_iterations >= 1 ? size_ : 0)) {
    ++index;
    catch_up(entry, 1);
  }
  for (const Entry& entry : std::span(entries_.data(), next_)) {
    ++index;
    catch_up(entry, 1);
    visit_unfinished_iteration(entry.decoded);
  }
  next_ = nullptr;
}

}  // namespace ascemu
