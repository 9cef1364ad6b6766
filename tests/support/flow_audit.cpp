#include "tests/support/flow_audit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "emu/machine/core.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu::test {
namespace {

constexpr int kFlowSamples = 4;

class FlowTracer final : public Flow {
 public:
  FlowTracer(const MemoryView& memory, const Ref& source, int64_t bytes)
      : memory_(memory), source_(source), bytes_(bytes) {}

  void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) override {
    if (!any_undefined(src, src_bytes * count)) return;
    for (int64_t i = 0; i < count; ++i) {
      if (!any_undefined(src + i * src_bytes, src_bytes)) continue;
      for (int64_t byte = 0; byte < dst_bytes; ++byte) reached.insert({dst.space, dst.offset + i * dst_bytes + byte});
    }
  }
  bool any_undefined(const Ref& src, int64_t bytes) const override {
    return src.space == source_.space && src.offset < source_.offset + bytes_ && source_.offset < src.offset + bytes;
  }
  const MemoryView& memory() const override { return memory_; }

  std::set<Byte> reached;

 private:
  const MemoryView& memory_;
  Ref source_;
  int64_t bytes_;
};

struct ByteRun {
  Ref at;
  int64_t bytes;
};

std::vector<ByteRun> runs_of(const Footprint& footprint, Use use) {
  std::vector<ByteRun> runs;
  for (const Access& access : footprint) {
    if (access.use != use || access.poison) continue;
    access.for_each_run(
        [&](int64_t begin, int64_t end) { runs.push_back({raw_ref(access.at.space, begin), end - begin}); });
  }
  return runs;
}

// The written bytes that differ between two memories.
std::set<Byte> differences(const std::vector<ByteRun>& written, const LocalMemory& a, const LocalMemory& b) {
  std::set<Byte> differing;
  for (const ByteRun& run : written) {
    if (std::memcmp(a.at(run.at), b.at(run.at), run.bytes) == 0) continue;
    for (int64_t i = 0; i < run.bytes; ++i) {
      if (a.at(run.at)[i] != b.at(run.at)[i]) differing.insert({run.at.space, run.at.offset + i});
    }
  }
  return differing;
}

// An altered index may point anywhere.
bool stays_in_memory(const Insn& insn, const LocalMemory& memory) {
  Footprint footprint;
  try {
    if (insn.kind->refine != nullptr) insn.kind->refine(insn.data, footprint, memory);
  } catch (const Violation&) {
    return false;
  }
  return std::ranges::all_of(footprint, [&](const Access& access) {
    return access.begin() >= 0 && access.end() <= memory.size(access.at.space);
  });
}

LocalMemory after_executing(const Insn& insn, LocalMemory memory) {
  memory.set_payload(insn.payload);
  insn.kind->execute(insn.data, memory);
  return memory;
}

}  // namespace

std::set<Byte> flows_from(const Insn& insn, const MemoryView& memory, const Ref& source, int64_t bytes) {
  FlowTracer tracer(memory, source, bytes);
  if (insn.kind->flow != nullptr) insn.kind->flow(insn.data, tracer);
  return tracer.reached;
}

void FlowAudit::before(const Step& step, const Core& core) {
  const Insn& insn = step.insn;
  const auto in_gm = [](const Access& access) { return access.at.space == Space::GM; };
  const std::vector<ByteRun> read = runs_of(step.touched, Use::Read);
  const std::vector<ByteRun> written = runs_of(step.touched, Use::Write);
  if (written.empty() || std::ranges::any_of(step.touched, in_gm)) return;
  const LocalMemory expected = after_executing(insn, core.memory());

  LocalMemory only_inputs = core.memory();
  for (const Space space : kAll<Space>) {
    if (only_inputs.size(space) != 0) std::memset(only_inputs.at(raw_ref(space, 0)), 0x5b, only_inputs.size(space));
  }
  for (const ByteRun& run : read) std::memcpy(only_inputs.at(run.at), core.memory().at(run.at), run.bytes);
  EXPECT_TRUE(differences(written, expected, after_executing(insn, only_inputs)).empty())
      << disassemble(insn) << " depends on bytes outside its footprint, or leaves some of it unwritten";

  for (int sample = 0; sample < kFlowSamples && !read.empty(); ++sample) {
    const ByteRun& run = read[random_() % read.size()];
    const Ref source = run.at + static_cast<int64_t>(random_() % run.bytes);
    LocalMemory altered = core.memory();
    *altered.at(source) ^= static_cast<std::byte>(random_() % 255 + 1);
    if (!stays_in_memory(insn, altered)) continue;
    const std::set<Byte> reached = flows_from(insn, core.memory(), source);
    EXPECT_TRUE(std::ranges::includes(reached, differences(written, expected, after_executing(insn, altered))))
        << disassemble(insn) << " has results that depend on offset " << source.offset << ", but no flow from it";
    for (const Byte& byte : reached) {
      const auto holds = [&byte](const ByteRun& result) {
        return byte.first == result.at.space && byte.second >= result.at.offset &&
               byte.second < result.at.offset + result.bytes;
      };
      ASSERT_TRUE(std::ranges::any_of(written, holds))
          << disassemble(insn) << " has a flow to unwritten offset " << byte.second;
    }
  }
}

}  // namespace ascemu::test
