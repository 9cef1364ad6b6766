#include "tests/support/rig.h"

#include <gtest/gtest.h>

#include "emu/check/checker.h"
#include "emu/issue/crash_handler.h"
#include "emu/issue/scheduler.h"
#include "emu/machine/core.h"

namespace ascemu::test {
namespace {

// Fails the test when an instruction changes an on-chip byte that its footprint does not list as written.
class FootprintAudit final : public Observer {
 public:
  bool serial() const override { return true; }

  void before(const Step& step, const Core& core) override {
    for (const Space space : kAll<Space>) saved_[space].clear();
    for (const Access& access : step.touched) {
      const Space space = access.at.space;
      const std::byte* start = core.memory().at(raw_ref(space, 0));
      if (saved_[space].empty() && step.pipe != Pipe::S) saved_[space].assign(start, start + core.memory().size(space));
    }
  }

  void after(const Step& step, const Core& core) override {
    for (const Access& access : step.touched) {
      std::vector<std::byte>& saved = saved_[access.at.space];
      if (!access.writes() || saved.empty()) continue;
      access.for_each_run([&](int64_t begin, int64_t end) {
        std::memcpy(saved.data() + begin, core.memory().at(raw_ref(access.at.space, begin)), end - begin);
      });
    }
    for (const Space space : kAll<Space>) {
      const std::vector<std::byte>& saved = saved_[space];
      if (!saved.empty() && std::memcmp(saved.data(), core.memory().at(raw_ref(space, 0)), saved.size()) != 0) {
        ADD_FAILURE() << disassemble(step.insn) << " changed " << name_of(space) << " outside its footprint";
      }
    }
  }

 private:
  EnumArray<Space, std::vector<std::byte>> saved_;
};

}  // namespace

struct Rig::State {
  explicit State(const RigOptions& options)
      : machine(*find_chip(options.chip), findings),
        scheduler(machine, sites, options.threads, Schedule::parse(options.schedule).value()) {}

  std::byte* bytes_at(const Ref& ref) {
    const bool on_vector = machine.chip().generation.cores[CoreKind::AIV].spaces.contains(ref.space);
    return machine.core({on_vector ? CoreKind::AIV : CoreKind::AIC, 0}).memory().at(ref);
  }

  SiteTable sites;
  Findings findings;
  Machine machine;
  Scheduler scheduler;
  FootprintAudit audit;
  std::unique_ptr<Observer> checker;
  std::string output;
};

Rig::Rig(const RigOptions& options) : state_(std::make_unique<State>(options)) {
  ascemu_gm_base = reinterpret_cast<uintptr_t>(state_->machine.gm().base());
  state_->machine.print_to([this](std::string_view text) { state_->output += text; });
  if (options.check) {
    state_->checker = make_checker(state_->findings, {.redundant_sync = options.redundant_sync});
    observe(*state_->checker);
  }
  if (options.audit_footprints && options.threads == 1) observe(state_->audit);
}

Rig::~Rig() = default;

std::byte* Rig::allocate(size_t bytes) {
  const auto size = static_cast<int64_t>(bytes);
  const int64_t offset = machine().gm().place(size).value();
  machine().apply({HostEvent::Kind::Allocate, offset, size});
  return machine().gm().base() + offset;
}

Ref Rig::gm_ref(const void* pointer) {
  return raw_ref(Space::GM, static_cast<int64_t>(reinterpret_cast<uintptr_t>(pointer) - ascemu_gm_base));
}

void Rig::write(const Ref& to, std::span<const std::byte> bytes) {
  if (to.space == Space::GM) {
    ASSERT_TRUE(machine().apply({HostEvent::Kind::Write, to.offset, std::ssize(bytes), 0, 0, bytes}));
  } else {
    std::memcpy(state_->bytes_at(to), bytes.data(), bytes.size());
  }
}

void Rig::read_bytes(const Ref& from, std::span<std::byte> bytes) {
  if (from.space == Space::GM) {
    ASSERT_TRUE(machine().apply({HostEvent::Kind::Read, from.offset, std::ssize(bytes)}));
  }
  std::memcpy(bytes.data(), state_->bytes_at(from), bytes.size());
}

LaunchEnd Rig::run(CoreKind kind, const std::function<void()>& body) {
  const bool cube = kind == CoreKind::AIC;
  return launch({.kernel = "test", .cube_ratio = cube, .vector_ratio = !cube}, [&body](CoreKind) { body(); });
}

LaunchEnd Rig::launch(const LaunchInfo& info, const std::function<void(CoreKind)>& body) {
  const CrashHandlers handlers;
  ascemu_gm_base = reinterpret_cast<uintptr_t>(machine().gm().base());
  return state_->scheduler.launch(info, body);
}

void Rig::observe(Observer& observer) { machine().observe(observer); }

Machine& Rig::machine() { return state_->machine; }

SiteTable& Rig::sites() { return state_->sites; }

std::vector<Finding> Rig::findings() const { return state_->findings.list(); }

const std::string& Rig::output() const { return state_->output; }

}  // namespace ascemu::test
