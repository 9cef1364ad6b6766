#include <gmock/gmock.h>

#include <random>

#include "emu/analysis/replay.h"
#include "emu/trace/bytes.h"
#include "tests/trace/open_chunks.h"
#include "tests/trace/recorded_rig.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

class BadFile : public testing::Test {
 protected:
  BadFile() {
    run_two_launches(rig_);
    whole_ = read_file(rig_.close());
    chunks_ = read_chunks(rig_.path());
  }

  std::string refusal_of(std::string_view bytes) const {
    write_file(rig_.path(), bytes);
    return use_trace(rig_.path());
  }
  std::string refusal_of(const std::vector<OpenChunk>& chunks) const {
    write_chunks(rig_.path(), chunks);
    return use_trace(rig_.path());
  }

  RecordedRig rig_{{}, 1, "random:1"};
  std::string whole_;
  std::vector<OpenChunk> chunks_;
};

TEST_F(BadFile, TheMessageNamesTheCause) {
  EXPECT_EQ(refusal_of(whole_), "");
  EXPECT_THAT(refusal_of(""), HasSubstr("the file is empty"));
  EXPECT_THAT(refusal_of("{\"traceEvents\": []}"), HasSubstr("not an ascemu trace"));
  EXPECT_THAT(refusal_of(whole_ + "\n"), HasSubstr("1 bytes follow its end"));
  EXPECT_THAT(refusal_of(std::string(whole_).replace(8, 1, "\x7f")), HasSubstr("format version 127"));
  EXPECT_THAT(use_trace("/"), HasSubstr("not a regular file"));
  EXPECT_THAT(use_trace(rig_.path() + ".missing"), HasSubstr("No such file"));
}

TEST_F(BadFile, EveryTruncationAndEveryChangedByteIsRefused) {
  for (size_t length = 1; length < whole_.size(); length += 7) {
    ASSERT_THAT(refusal_of(whole_.substr(0, length)), HasSubstr("truncated")) << length;
  }
  for (size_t at = 0; at < whole_.size(); at += 29) {
    std::string changed = whole_;
    changed[at] ^= static_cast<char>(1 << at % 8);
    ASSERT_NE(refusal_of(changed), "") << at;
  }
}

TEST_F(BadFile, WhateverAKilledWriterLeftPlays) {
  chunks_.pop_back();
  write_chunks(rig_.path(), chunks_);
  const std::string unclosed = read_file(rig_.path());
  const uint64_t second_chunk = ChunkReader(rig_.path()).chunks()[1].offset;
  for (size_t length = second_chunk; length <= unclosed.size(); length += 41) {
    ASSERT_EQ(refusal_of(unclosed.substr(0, length)), "") << length;
    ASSERT_TRUE(replay(Trace(rig_.path())).matches()) << length;
  }
}

TEST_F(BadFile, SizesThatItClaimsAreNotBelieved) {
  std::string many_stacks;
  put_number(many_stacks, uint64_t{1} << 40);
  EXPECT_THAT(refusal_of({chunks_[0], {ChunkKind::Sites, 0, many_stacks}}), HasSubstr("out of range"));

  EventEncoder events([](const InsnKind&) {});
  events.host({HostEvent::Kind::Allocate, 1 << 21, int64_t{60} << 30});
  EXPECT_THAT(refusal_of({chunks_[0], {ChunkKind::Events, 1, events.take_chunk()}}), HasSubstr("limit of 64 MiB"));
}

// The checksums are right, so these reach the decoders, the machine, the checker and the timing pass.
TEST_F(BadFile, RandomChangesInsideChunksAreRefusedOrPlayed) {
  constexpr int kTrials = 1500;
  std::minstd_rand random(20240607);
  int refused = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<OpenChunk> chunks = chunks_;
    auto chunk = chunks.begin() + random() % chunks.size();
    while (trial % 2 == 0 && chunk->kind != ChunkKind::Events) chunk = chunks.begin() + random() % chunks.size();
    const size_t at = random() % chunk->bytes.size();
    switch (random() % 8) {
      case 0: chunk->bytes.erase(at, 1); break;
      case 1: chunk->bytes.insert(at, random() % 9, '\xff'); break;
      case 2: std::swap(*chunk, chunks[random() % chunks.size()]); break;
      default: chunk->bytes[at] = static_cast<char>(random() >> 8);
    }
    refused += refusal_of(chunks).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, kTrials / 10);
  EXPECT_LT(refused, kTrials * 9 / 10);
}

}  // namespace
}  // namespace ascemu::test
