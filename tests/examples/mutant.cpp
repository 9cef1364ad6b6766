#include "tests/examples/mutant.h"

#include <algorithm>
#include <deque>
#include <regex>
#include <set>

#include "emu/analysis/player.h"
#include "emu/machine/core.h"
#include "tests/support/rig.h"
#include "tests/support/sites.h"

namespace ascemu::test {
namespace {

const Flag* flag_in(const Insn& insn) {
  if (const auto* set = insn.as<SetFlag>()) return set;
  return insn.as<WaitFlag>();
}

bool is_inserted(const Insn& insn) {
  const Flag* flag = flag_in(insn);
  const auto* barrier = insn.as<Barrier>();
  return (flag != nullptr && flag->author == SyncAuthor::AutoSync) ||
         (barrier != nullptr && barrier->author == SyncAuthor::AutoSync);
}

Pipe pipe_named(const std::string& name) {
  return *std::find_if(kAll<Pipe>.begin(), kAll<Pipe>.end(), [&](Pipe pipe) { return name == name_of(pipe); });
}

}  // namespace

class Mutant::Capture final : public Observer {
 public:
  explicit Capture(Mutant& mutant) : mutant_(mutant) {}

  bool over = false;

  void launch_begin(const Machine& machine) override {
    mutant_.launch_ = machine.launch();
    for (const auto& [offset, allocation] : machine.gm().allocations()) {
      const std::byte* bytes = machine.gm().base() + offset;
      if (!allocation.freed_at) mutant_.gm_[offset].assign(bytes, bytes + allocation.bytes);
    }
  }
  // Auto sync inserts its own again.
  void issued(const Step& step, const Core& core) override {
    if (is_inserted(step.insn)) return;
    program_of(core).push_back(op_of(step.insn, step.site));
    const auto* set = step.insn.as<CrossSet>();
    if (set != nullptr && set->mode == CrossMode::Message && core.sub_block() == 1) use_own_counter(*set, core);
  }
  void after(const Step& step, const Core& core) override {
    const auto* wait = step.insn.as<CrossWait>();
    if (wait == nullptr || !wait->message) return;
    if (core.machine().cores()[core.last_signal().step.core]->sub_block() == 1) use_own_counter(*wait, core);
  }
  void launch_end(const Machine& /*machine*/, LaunchEnd /*end*/) override { over = true; }

 private:
  std::vector<Op>& program_of(const Core& core) {
    return mutant_.programs_[{core.id().kind, core.block(), core.sub_block()}];
  }
  // A cube core serves whichever vector core asks first. Its recorded work cannot follow another order, so it has to
  // wait for the one that it served then.
  template <class Message>
  void use_own_counter(Message message, const Core& core) {
    message.id = kCrossCoreIds - 1 - message.id;
    Op& last = program_of(core).back();
    last = op_of(Insn::of(message), last.site);
  }

  Mutant& mutant_;
};

// From the sites of a new run to those of the recording.
class Mutant::SiteMap final : public Observer {
 public:
  std::map<Issuer, SiteId> issuing;
  std::map<SiteId, SiteId> recorded;

  void issued(const Step& step, const Core& core) override {
    recorded.try_emplace(step.site, issuing[{core.id().kind, core.block(), core.sub_block()}]);
  }
};

Mutant::Mutant(const std::string& trace_file) {
  const Trace trace(trace_file);
  Player player(trace);
  Capture capture(*this);
  player.machine().observe(capture);
  while (!capture.over && player.step() != nullptr) {
  }
  chip_ = trace.chip().name;
  for (SiteId site = 0; site < trace.sites().size(); ++site) {
    const Frame& place = trace.sites().stack(site).place();
    places_.push_back(place.file + ":" + std::to_string(place.line));
  }
}

Mutant::Op Mutant::op_of(const Insn& insn, SiteId site) {
  const auto* data = static_cast<const std::byte*>(insn.data);
  return {insn.kind, {data, data + insn.kind->bytes}, {insn.payload.begin(), insn.payload.end()}, site};
}

std::vector<Mutant> Mutant::without_each_synchronisation() const {
  std::map<std::string, SiteId> lines;
  // A kernel cannot leave out what a Matmul call does inside.
  std::set<std::string> matmul_calls;
  for (const auto& [issuer, ops] : programs_) {
    for (const Op& op : ops) {
      const Insn insn = op.insn();
      const bool signals = insn.as<SetFlag>() != nullptr || insn.as<CrossSet>() != nullptr;
      if (signals || insn.as<Barrier>() != nullptr || insn.as<BarrierAll>() != nullptr)
        lines.try_emplace(places_[op.site], op.site);
      if (const auto* signal = insn.as<CrossSet>(); signal != nullptr && signal->mode == CrossMode::Message) {
        matmul_calls.insert(places_[op.site]);
      }
    }
  }
  for (const std::string& place : matmul_calls) lines.erase(place);
  std::vector<Mutant> mutants;
  for (const auto& [place, site] : lines) mutants.emplace_back(*this).drop(site);
  return mutants;
}

void Mutant::drop(SiteId site) {
  dropped_ = places_[site];
  // A cross-core flag goes altogether, with its sets on other lines.
  std::set<uint32_t> cross_ids;
  for (auto& [issuer, ops] : programs_) {
    std::map<std::tuple<Pipe, Pipe, int32_t>, std::deque<bool>> raised;
    std::erase_if(ops, [&](const Op& op) {
      const Insn insn = op.insn();
      const bool here = places_[op.site] == dropped_;
      if (const auto* signal = insn.as<CrossSet>(); signal != nullptr && here) cross_ids.insert(signal->id);
      const Flag* flag = flag_in(insn);
      if (flag == nullptr) return here && (insn.as<Barrier>() != nullptr || insn.as<BarrierAll>() != nullptr);
      std::deque<bool>& sets = raised[{flag->from, flag->to, flag->id}];
      if (insn.as<SetFlag>() != nullptr) return static_cast<bool>(sets.emplace_back(here));
      const bool set_is_dropped = sets.at(0);
      sets.pop_front();
      return set_is_dropped;
    });
  }
  for (auto& [issuer, ops] : programs_) {
    std::erase_if(ops, [&](const Op& op) {
      const auto* signal = op.insn().as<CrossSet>();
      const auto* wait = op.insn().as<CrossWait>();
      return (signal != nullptr && cross_ids.contains(signal->id)) || (wait != nullptr && cross_ids.contains(wait->id));
    });
  }
}

// Once each time the line runs, however many instructions it issues.
void Mutant::insert(const Insn& insn, SiteId beside, bool after) {
  for (auto& [issuer, ops] : programs_) {
    const auto is_there = [&](size_t i) { return i < ops.size() && places_[ops[i].site] == places_[beside]; };
    std::vector<Op> mended;
    for (size_t i = 0; i < ops.size(); ++i) {
      const bool repeats = is_there(i) && is_there(i - 1) && ops[i].site == ops[i - 1].site;
      if (!after && is_there(i) && (!is_there(i - 1) || repeats)) mended.push_back(op_of(insn, 0));
      mended.push_back(ops[i]);
      if (after && is_there(i) && !is_there(i + 1)) mended.push_back(op_of(insn, 0));
    }
    ops = std::move(mended);
  }
}

bool Mutant::apply_fix(const Finding& race) {
  static const std::regex kFlagPair(
      R"(^add SetFlag<HardEvent::(\w+)_(\w+)>\(EVENT_ID(\d)\); WaitFlag[^;]*; before @(\d))");
  static const std::regex kBarrier(R"(^add PipeBarrier<PIPE_(\w+)>\(\); before @(\d))");
  static const std::regex kSignal(R"(^add CrossCoreSetFlag<2, PIPE_(\w+)>\(id\) after @1 and CrossCoreWaitFlag)");
  constexpr uint32_t kUnusedCrossId = 10;
  const SiteId later = race.parties[0].site;
  const auto site_named = [&race](const std::string& party) { return race.parties[std::stoi(party)].site; };
  std::smatch parts;
  if (std::regex_search(race.fix, parts, kFlagPair)) {
    const Flag flag{pipe_named(parts[1]), pipe_named(parts[2]), std::stoi(parts[3])};
    insert(Insn::of(SetFlag{flag}), site_named(parts[4]), false);
    insert(Insn::of(WaitFlag{flag}), site_named(parts[4]), false);
  } else if (std::regex_search(race.fix, parts, kBarrier)) {
    insert(parts[1] == "ALL" ? Insn::of(BarrierAll{}) : Insn::of(Barrier{pipe_named(parts[1])}), site_named(parts[2]),
           false);
  } else if (std::regex_search(race.fix, parts, kSignal)) {
    const CrossSet signal{CrossMode::CubeAndVectors, pipe_named(parts[1]), kUnusedCrossId};
    insert(Insn::of(signal), race.parties[1].site, true);
    const bool primed = race.fix.ends_with("before the first turn");
    for (auto& [issuer, ops] : programs_) {
      if (primed && std::get<CoreKind>(issuer) == race.parties[1].core->kind)
        ops.insert(ops.begin(), op_of(Insn::of(signal), 0));
    }
    insert(Insn::of(CrossWait{Pipe::S, kUnusedCrossId}), later, false);
  }
  return !parts.empty();
}

Mutant::Result Mutant::run(const char* schedule, bool check) const {
  Rig rig({.chip = chip_.c_str(), .schedule = schedule, .check = check, .audit_footprints = false});
  SiteMap sites;
  rig.observe(sites);
  for (const auto& [offset, bytes] : gm_) {
    rig.machine().apply({HostEvent::Kind::Allocate, offset, std::ssize(bytes)});
    rig.write(raw_ref(Space::GM, offset), std::span(bytes));
  }
  Result result;
  result.end = rig.launch(launch_, [&](CoreKind kind) {
    const Issuer issuer{kind, this_block().block, this_block().sub_block};
    if (!programs_.contains(issuer)) return;
    for (const Op& op : programs_.at(issuer)) {
      sites.issuing[issuer] = op.site;
      at_site(op.site, [&op] { issue_kind(*op.kind, op.data.data(), op.payload.data(), op.payload.size()); });
    }
  });
  for (const auto& [offset, bytes] : gm_) {
    const std::byte* now = rig.machine().gm().base() + offset;
    result.gm.emplace_back(now, now + bytes.size());
  }
  for (Finding finding : rig.findings()) {
    for (Party& party : finding.parties) party.site = sites.recorded[party.site];
    if (finding.severity == Severity::Error) result.errors.push_back(std::move(finding));
  }
  return result;
}

}  // namespace ascemu::test
