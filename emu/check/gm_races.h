#pragma once

#include <map>
#include <set>
#include <span>

#include "emu/check/flag_check.h"
#include "emu/check/gm_log.h"
#include "emu/check/gm_shadow.h"
#include "emu/check/gm_users.h"
#include "emu/machine/machine.h"

namespace ascemu::check {

// Races and stale cache lines on GM, between cores and within one. It works through the cores' logs at the end of each
// round in a fixed order, so that its findings do not depend on threads.
class GmRaces {
 public:
  struct CoreView {
    const Core* core;
    GmLog* log;
    const FlagCheck* flags;
  };

  void begin_launch(const Machine& machine, std::vector<CoreView> cores);
  void end_round();
  void end_launch(Findings& findings);
  // Checks an access against all so far, at once, and does not keep it. No core runs meanwhile, and the logs are empty.
  void check_unlogged(const GmAccess& made, CoreSlot core);
  bool has_seen(int64_t offset) const { return shadows_.contains(machine_->gm().live_at(offset)->offset); }

 private:
  struct Shadows {
    explicit Shadows(Span allocation)
        : bytes(allocation), reads(allocation), writes(allocation), atomics(allocation), dirty_lines(allocation) {}

    GmShadow& of(Use use) { return use == Use::Read ? reads : use == Use::Write ? writes : atomics; }

    void add(const Series& series);
    // False only if checking such an access to these bytes could find nothing.
    bool may_conflict(GmUsers::User user, Use use, Span reach);

    Span bytes;
    GmShadow reads;
    GmShadow writes;
    // Apart, since they never conflict with one another.
    GmShadow atomics;
    // The whole of each line that a scalar store has made dirty.
    GmShadow dirty_lines;
    // Made once there have been enough small accesses that the hulls do not tell apart.
    std::optional<GmUsers> users;
    int64_t searches = 0;
  };

  // Where the accesses of one form in a log go, if they stay in one allocation.
  struct Route {
    const GlobalMemory::Allocation* allocation = nullptr;
    Shadows* shadows = nullptr;
    uint32_t form = 0;
  };
  // The access being checked.
  struct Subject {
    const Access& access;
    const GmAccess& made;
    CoreSlot core;

    Viewpoint now() const { return {core, made.block_start, made.clock}; }
    // When its value left GM: for a scalar access, that is when its line was fetched.
    Viewpoint at_fetch() const { return {core, made.block_start, made.fetched ? *made.fetched : made.clock}; }
  };
  // A race that is none if its read turns out to be a poll, or its write a signal.
  struct Suspect {
    SiteId write;
    SiteId other;
    // When `other` is a read: its core and the writer's.
    std::optional<std::pair<CoreSlot, CoreSlot>> reader_and_writer;

    auto operator<=>(const Suspect&) const = default;
  };

  enum class Clash : uint8_t { None, SameBytes, Race };

  Shadows& shadows_of(const GlobalMemory::Allocation& allocation);
  void check_log(const GmLog& log, CoreSlot core);
  // No member can conflict with another, with the rest of the log, or with any access before those.
  bool stands_alone(const Series& series, const GmLog& log);
  // Returns false, having done nothing, if the access needs a search.
  bool add_unsearched(const GmLog::Logged& logged, const GmLog::Form& form, Route& route);
  void check(const GmAccess& made, CoreSlot core);
  void check_in(const GlobalMemory::Allocation& allocation, const Subject& subject);
  void check_against(Shadows& shadows, const Subject& subject);
  uint32_t ordered_members(const Series& series, const Subject& subject, const Viewpoint& view) const;
  Clash check_race(const Series& series, const Subject& subject);
  bool stored_same_bytes(const Series& series, const Series::Hit& hit, const Subject& subject) const;
  void report_race(const Series& series, const Series::Hit& hit, const Subject& subject, bool same_bytes);
  bool is_excused(const Suspect& suspect) const;

  // In stale_lines.cpp.
  void check_stale_read(const Series& write, const Subject& read);
  void check_lost_update(Shadows& shadows, const Subject& write, bool same_bytes);
  bool others_write_beside(Shadows& shadows, const Subject& write, Span line);
  // Where to count a lost update in this line.
  Tally& tally_of_line(int64_t line);
  bool all_blocks_store_alike(int64_t line);
  bool written_back(const Series& store, const Series::Hit& hit, const Subject& subject) const;
  void report_stale(const Series& series, const Series::Hit& hit, const Subject& subject, const char* what,
                    const char* fix, Tally* tally = nullptr);

  const Machine* machine_ = nullptr;
  std::vector<CoreView> cores_;
  std::map<int64_t, Shadows> shadows_;
  std::vector<Route> routes_;
  // Dirty lines, by core and offset, whose stores so far have only repeated those of other cores.
  std::set<std::pair<CoreSlot, int64_t>> harmless_lines_;
  // Lost updates between scalar stores, by line. They are none if every block ends up storing the same there.
  std::map<int64_t, Tally> shared_lines_;
  Tally tally_;
  std::map<Suspect, Tally> suspects_;
};

}  // namespace ascemu::check
