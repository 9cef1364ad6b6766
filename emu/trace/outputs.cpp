#include "emu/trace/outputs.h"

#include <algorithm>
#include <utility>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "emu/trace/error.h"

namespace ascemu {
namespace {

// The argument that points nearest below `offset`, within its allocation.
std::string argument_at(const std::vector<LaunchInfo::Argument>& arguments, int64_t allocation, int64_t offset) {
  const LaunchInfo::Argument* best = nullptr;
  for (const LaunchInfo::Argument& argument : arguments) {
    if (argument.gm_offset < allocation || argument.gm_offset > offset) continue;
    if (best == nullptr || argument.gm_offset >= best->gm_offset) best = &argument;
  }
  return best == nullptr ? "" : best->name;
}

}  // namespace

OutputCollector::Written& OutputCollector::written_in(const GlobalMemory::Allocation& allocation) {
  Written& written = written_[allocation.offset];
  written.bytes.resize(allocation.padded_end() - allocation.offset);
  return written;
}

void OutputCollector::after(const Step& step, const Core& core) {
  types_.note(step);
  const Machine& machine = core.machine();
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes()) continue;
    const std::optional<DType> type = types_.written_by(step);
    access.for_each_run([&](int64_t begin, int64_t end) {
      const GlobalMemory::Allocation& allocation = *machine.gm().live_at(begin);
      Written& written = written_in(allocation);
      if (begin >= allocation.padded_end()) return;
      std::fill_n(written.bytes.begin() + (begin - allocation.offset), std::min(end, allocation.padded_end()) - begin,
                  true);
      if (std::exchange(written.launch, machine.launches_begun()) != machine.launches_begun()) {
        written.arguments = machine.launch().arguments;
      }
      if (type && begin == access.begin()) written.types[begin] = *type;
    });
  }
}

void OutputCollector::move(const HostEvent& event, const GlobalMemory& gm) {
  const GlobalMemory::Allocation& source = *gm.live_at(event.source);
  const GlobalMemory::Allocation& target = *gm.live_at(event.offset);
  const Written from = written_in(source);
  Written& to = written_in(target);
  std::copy_n(from.bytes.begin() + (event.source - source.offset), event.bytes,
              to.bytes.begin() + (event.offset - target.offset));
  if (!from.types.empty()) to.types[event.offset] = from.types.begin()->second;
}

void OutputCollector::host(const HostEvent& event, const Machine& machine) {
  using Kind = HostEvent::Kind;
  ++moment_;
  const GlobalMemory& gm = machine.gm();
  if (event.kind == Kind::Free) written_.erase(event.offset);
  if (event.kind == Kind::Free || event.kind == Kind::Allocate) return;
  if (event.kind == Kind::Move) return move(event, gm);
  const auto entry = written_.find(gm.live_at(event.offset)->offset);
  if (entry == written_.end()) return;
  if (event.kind != Kind::Read) {
    std::fill_n(entry->second.bytes.begin() + (event.offset - entry->first), event.bytes, false);
  } else if (when_ == When::HostReads) {
    capture(event.offset, event.bytes, gm);
  }
}

void OutputCollector::launch_end(const Machine& machine, LaunchEnd /*end*/) {
  ++moment_;
  types_ = {};
  if (when_ != When::LaunchEnds) return;
  for (const auto& [offset, written] : std::as_const(written_)) {
    if (written.launch == machine.launches_begun()) capture(offset, machine.gm().live_at(offset)->bytes, machine.gm());
  }
}

void OutputCollector::capture(int64_t offset, int64_t bytes, const GlobalMemory& gm) {
  const int64_t allocation = gm.live_at(offset)->offset;
  const Written& written = written_.at(allocation);
  const auto flags = written.bytes.begin() + (offset - allocation);
  const int64_t first = offset + (std::find(flags, flags + bytes, true) - flags);
  if (first == offset + bytes) return;
  room_ -= bytes + int64_t{sizeof(Output)};
  if (room_ < 0) throw TraceError("its outputs need more memory than the limit allows");
  const auto typed = written.types.upper_bound(first);
  outputs_.push_back({argument_at(written.arguments, allocation, first),
                      typed == written.types.begin() ? std::nullopt : std::optional(std::prev(typed)->second),
                      offset,
                      {gm.base() + offset, gm.base() + offset + bytes},
                      {flags, flags + bytes},
                      moment_});
}

void WriterWatch::host(const HostEvent& event, const Machine& /*machine*/) {
  using Kind = HostEvent::Kind;
  if (event.kind != Kind::Read && watches(event.offset, event.offset + event.bytes)) {
    writer_ = event.kind == Kind::Allocate ? std::nullopt : std::optional(Writer{{event.site}});
  }
  --moments_left_;
}

void WriterWatch::after(const Step& step, const Core& core) {
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes() || !watches(access.begin(), access.end())) continue;
    access.for_each_run([&](int64_t begin, int64_t end) {
      if (watches(begin, end)) writer_ = {{step.site, "", core.id(), step.pipe, step.id}, disassemble(step.insn)};
    });
  }
}

}  // namespace ascemu
