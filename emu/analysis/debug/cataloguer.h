#pragma once

#include <set>

#include "emu/analysis/debug/catalog.h"
#include "emu/analysis/player.h"
#include "emu/check/definedness.h"
#include "emu/timing/timer.h"

namespace ascemu::debug {

// What a set or a wait names.
struct FlagKey {
  enum class Family : uint8_t { Event, CrossCore, Mutex };

  Family family = Family::Event;
  int64_t id = 0;
  Pipe from = Pipe::S;
  Pipe to = Pipe::S;

  auto operator<=>(const FlagKey&) const = default;
};

// Fills in a Catalog while a Player plays its trace from the start.
class Cataloguer final : public Observer {
 public:
  Cataloguer(const Trace& trace, const Player& player, Catalog& catalog)
      : trace_(trace), player_(player), catalog_(catalog) {}

  // Once the Player is done.
  void finish();

  void host(const HostEvent& event, const Machine& machine) override;
  void launch_begin(const Machine& machine) override;
  void block_begin(const Core& core) override;
  void issued(const Step& step, const Core& core) override { timer_.issued(step, core); }
  void rejected(const Step& step, const Core& core) override;
  void before(const Step& step, const Core& core) override;
  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

 private:
  struct CoreState {
    check::Definedness definedness;
    // Indices into CoreCatalog::buffers.
    std::vector<size_t> live_buffers;
  };

  Ordinal next_ordinal() const { return catalog_.entries.size(); }
  Entry& add_entry(StepId id, SiteId site, const Insn& insn, Fate fate);
  void link_cores(const Machine& machine);
  void forget_memory(const Core& core);
  // Null for the memory of a core that the launch does not start.
  static const Core* owner_of(const Access& access, const Core& core);
  std::optional<DType> type_moved_by(const Step& step, const Core& core);
  uint8_t number_of_flag(const Insn& insn);
  void note_marker(const Step& step, Ordinal ordinal);
  void note_writes(const Step& step, const Core& core, Ordinal ordinal);
  // For what no instruction does.
  WritePattern& start_pattern(Author author, SiteId site, Space space, Span bytes);
  void close_launch(const Machine& machine, LaunchEnd end, uint64_t position);

  const Trace& trace_;
  const Player& player_;
  Catalog& catalog_;
  Timer timer_{Timer::Keep::Steps};
  check::GmPoison gm_poison_;
  std::map<SiteId, std::optional<DType>> copied_types_;
  std::optional<Launch> launch_;
  // These three are of the open launch.
  std::vector<CoreState> cores_;
  std::map<FlagKey, uint8_t> flag_numbers_;
  std::set<SiteId> sites_with_nan_;
  WritePattern pattern_;
};

}  // namespace ascemu::debug
