#include "emu/issue/poll_trials.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <set>

#include "emu/machine/scalar_access.h"

namespace ascemu {
namespace {

// The only observer in a trial. It ends the process once it has the verdict.
class TrialWatch final : public Observer {
 public:
  TrialWatch(const PendingRead& read, const Core& core, Reread& verdict)
      : site_(read.site), offset_(read.access->begin()), last_read_(core.issued()), verdict_(verdict) {}

  void before(const Step& step, const Core& core) override {
    // A loop that waits is short, and stores to the same few places if to any.
    constexpr uint64_t kLongestIteration = 8192;
    constexpr size_t kMostPlaces = 64;
    constexpr uint64_t kConvincingReads = 1024;
    if (core.issued() - last_read_ > kLongestIteration || stored_.size() > kMostPlaces) end(Reread::Never);
    if (step.insn.as<Polling>() != nullptr) {
      // The core is proved to spin. Between two such proofs it shows whether it does so on this read.
      const std::optional<uint64_t> earlier = std::exchange(reads_at_proof_, reads_);
      if (earlier) end(*earlier != reads_ ? how_it_rereads() : Reread::Never);
    }
    if (const auto* flush = step.insn.as<CacheFlush>()) {
      fresh_ = fresh_ || flush->entire || flush->at.offset / kCacheLineBytes == offset_ / kCacheLineBytes;
    }
    for (const Access& access : step.touched) {
      if (access.at.space != Space::GM) continue;
      if (access.writes()) stored_.insert(access.begin());
      if (access.use != Use::Read || step.site != site_ || access.begin() != offset_) continue;
      const ScalarAccess* scalar = scalar_access_of(step.insn);
      fresh_ = fresh_ || scalar == nullptr || scalar->bypass_cache;
      last_read_ = core.issued();
      if (++reads_ == kConvincingReads) end(how_it_rereads());
    }
  }
  void block_end(const Core& /*core*/) override { end(Reread::Never); }

  [[noreturn]] void end(Reread verdict) const {
    verdict_ = verdict;
    _exit(0);
  }

 private:
  Reread how_it_rereads() const { return fresh_ ? Reread::FromGm : Reread::FromCache; }

  SiteId site_;
  int64_t offset_;
  uint64_t last_read_;
  Reread& verdict_;
  uint64_t reads_ = 0;
  std::optional<uint64_t> reads_at_proof_;
  bool fresh_ = false;
  std::set<int64_t> stored_;
};

// For a kernel that the old value sends into a loop with no instruction in it.
void end_process_after_a_while() {
  constexpr unsigned kPatienceSeconds = 20;
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGALRM);
  // These stop the core, and with it the trial.
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigdelset(&others, crash);
  sigprocmask(SIG_SETMASK, &others, nullptr);
  std::signal(SIGALRM, [](int /*signal*/) { _exit(0); });
  alarm(kPatienceSeconds);
}

}  // namespace

PollVerdict PollTrials::judge(Runner& runner) {
  // One core may have nothing to wait for where the next one has. After these, a site is tried ever more seldom.
  constexpr uint64_t kFirstTrials = 4;
  const PendingRead& read = runner.dispatcher().read_on_trial();
  Record& record = sites_[read.site];
  ++record.doubts;
  if (record.doubts > kFirstTrials && !std::has_single_bit(record.doubts)) return {{}, record.verdict};
  const std::vector<OldBytes> contents = machine_.doubts(read, runner.core());
  if (record.verdict == Reread::Never) record.verdict = try_old_values(runner, contents);
  if (record.verdict == Reread::Never) return {};
  return {{}, record.verdict, find_unawaited(runner, contents)};
}

Reread PollTrials::try_old_values(Runner& runner, std::vector<OldBytes> contents) {
  const Reread verdict = try_with(runner, contents);
  if (verdict != Reread::Never) return verdict;
  // The writer of a counter may be several steps ahead, so that the value before the last one would do too.
  bool cleared = false;
  for (OldBytes& old : contents) {
    for (std::byte& byte : old.bytes) cleared = std::exchange(byte, {}) != std::byte{} || cleared;
  }
  return cleared ? try_with(runner, contents) : verdict;
}

// A trial for each writer would cost too much. A barrier that counts one core too few misses the last to arrive, or
// the slot at either end.
int64_t PollTrials::find_unawaited(Runner& runner, std::span<const OldBytes> contents) {
  if (contents.size() < 2) return -1;
  // At each place, the newest write comes first.
  const std::set suspects{contents.begin(), std::ranges::min_element(contents, {}, &OldBytes::offset),
                          std::ranges::max_element(contents, {}, &OldBytes::offset)};
  for (const auto& suspect : suspects) {
    if (try_with(runner, {suspect, 1}) == Reread::Never) return suspect->offset;
  }
  return -1;
}

// A trial that cannot be held finds no poll, so the read is reported.
Reread PollTrials::try_with(Runner& runner, std::span<const OldBytes> contents) {
  // Not the exit status, which a host that reaps its own children could take from us.
  void* shared = mmap(nullptr, sizeof(Reread), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return Reread::Never;
  Reread& answer = *new (shared) Reread(Reread::Never);
  const pid_t child = fork();
  if (child == 0) {
    end_process_after_a_while();
    TrialWatch watch(runner.dispatcher().read_on_trial(), runner.core(), answer);
    machine_.observe_only(watch);
    for (const OldBytes& old : contents) std::ranges::copy(old.bytes, machine_.gm().base() + old.offset);
    do {
      runner.run_slice(true);
    } while (runner.state() == Runner::State::Runnable || runner.state() == Runner::State::Polling);
    watch.end(Reread::Never);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  const Reread verdict = answer;
  munmap(shared, sizeof(Reread));
  return verdict;
}

}  // namespace ascemu
