#include "emu/analysis/debug/catalog.h"

#include <algorithm>

namespace ascemu::debug {

std::optional<CoreSlot> Launch::slot_of(CoreId core) const {
  const auto found = std::find_if(cores.begin(), cores.end(), [core](const CoreCatalog& it) { return it.id == core; });
  return found == cores.end() ? std::nullopt : std::optional<CoreSlot>(found - cores.begin());
}

std::optional<Ordinal> Launch::ordinal_of(StepId step) const {
  if (step.core >= cores.size() || step.index == 0 || step.index > cores[step.core].ordinals.size()) return {};
  return cores[step.core].ordinals[step.index - 1];
}

const DataHint* Launch::hint_at(Memory memory, int64_t offset) const {
  const auto found = hints.find({memory.core.kind, memory.space, offset});
  return found == hints.end() ? nullptr : &found->second;
}

const Launch& Catalog::launch_of(Ordinal ordinal) const {
  return *std::partition_point(launches.begin(), launches.end() - 1,
                               [ordinal](const Launch& launch) { return launch.end <= ordinal; });
}

const Launch* Catalog::launch_numbered(uint32_t number) const {
  const auto found = std::partition_point(launches.begin(), launches.end(),
                                          [number](const Launch& launch) { return launch.number < number; });
  return found != launches.end() && found->number == number ? &*found : nullptr;
}

bool Catalog::function_has_line(const Instruction& instruction, SourceLine line) const {
  const auto found =
      instruction.entry.kind == Kind::Vector ? function_sites.find(instruction.time.site) : function_sites.end();
  return found != function_sites.end() && std::any_of(found->second.begin(), found->second.end(),
                                                      [&](SiteId site) { return sources.site(site).passes(line); });
}

const std::string& Catalog::label_of(const Instruction& instruction) const {
  const std::string& api = sources.site(instruction.time.site).api;
  const bool is_work = instruction.time.role == StepTime::Role::Work && instruction.time.pipe != Pipe::S;
  return is_work && !api.empty() ? api : instruction.mnemonic();
}

std::optional<Ordinal> Catalog::ordinal_of(const Finding& finding, const Party& party) const {
  const Launch* launch = party.core ? launch_numbered(finding.launch) : nullptr;
  const std::optional<Ordinal> ordinal = launch != nullptr ? launch->ordinal_of(party.step) : std::nullopt;
  return ordinal && at(*ordinal, *launch).core() == party.core ? ordinal : std::nullopt;
}

std::string Catalog::author_of(const Write& write) const {
  switch (write.pattern->author) {
    case Author::Instruction: {
      // In a vector function, it is the store.
      const Instruction step = at(write.when.instruction());
      return write.pattern->site != step.time.site ? sources.site(write.pattern->site).api : label_of(step);
    }
    case Author::HostFill: return "filled by the host";
    case Author::HostMove: return "copied within GM by the host";
    case Author::Allocation: return "not written since it was allocated";
    case Author::BlockStart: return "not written in this block";
    case Author::HostCopy:
    case Author::Recording: break;
  }
  return "copied in by the host";
}

}  // namespace ascemu::debug
