#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/analysis/cases.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

Outcome inspect(const std::string& trace, std::vector<std::string> words) {
  words.insert(words.begin(), {"inspect", trace});
  return cases().ascemu(words);
}

nlohmann::json ask(const std::string& trace, std::vector<std::string> words) {
  words.emplace_back("--json");
  const Outcome outcome = inspect(trace, words);
  EXPECT_EQ(outcome.status, 0) << outcome;
  return nlohmann::json::parse(outcome.output);
}

std::string line_in(const nlohmann::json& instruction) { return "cases.asc:" + instruction.at("line").dump(); }

TEST(Inspect, FollowsAWrongElementBackToTheInput) {
  const Outcome compared = inspect(trace_of("wrong"), {"dump", "z", "--compare", golden_file()});
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.output, HasSubstr("64 of 256 elements differ"));
  EXPECT_THAT(compared.output, HasSubstr("z[128] = 386, which should be 385"));

  nlohmann::json origin = ask(trace_of("wrong"), {"who", "z[130]"});
  const std::pair<int, const char*> kChain[] = {{392, "DataCopy(floats_at(z)[tile"},
                                                {392, "Adds(out, out, 2.0F"},
                                                {390, "Muls(out"},
                                                {130, "DataCopy(in, floats_at(x)[tile"}};
  for (const auto& [value, line] : kChain) {
    EXPECT_EQ(origin.at("value"), value);
    EXPECT_EQ(line_in(origin.at("writer")), case_line(line));
    origin = nlohmann::json(origin.at("sources").at(0));
  }
  EXPECT_EQ(origin.at("element"), "x[130]");
}

TEST(Inspect, DumpsABufferAsItWasAtALine) {
  const nlohmann::json dump =
      ask(trace_of("wrong"), {"dump", "stores", "--at", case_line("Adds(out, out, 2.0F"), "--count", "2"});
  EXPECT_EQ(dump.at("values"), nlohmann::json({386, 389}));
  EXPECT_EQ(ask(trace_of("nan"), {"dump", "z[38]", "--count", "3"}).at("uninitialized"), nlohmann::json({2}));
  EXPECT_EQ(ask(trace_of("nan"), {"dump", "z", "--count", "2"}).at("values"), nlohmann::json({"NaN", 1}));
}

TEST(Inspect, SavesWhatItThenFindsEqual) {
  ASSERT_EQ(inspect(trace_of("wrong"), {"dump", "z", "--shape", "4x64", "--save", "z 结果.npy"}).status, 0);
  EXPECT_EQ(read_npy(cases() / "z 结果.npy").shape, (std::vector<int64_t>{4, 64}));
  EXPECT_EQ(inspect(trace_of("wrong"), {"dump", "z", "--compare", "z 结果.npy"}).status, 0);
}

TEST(Inspect, ListsInstructionsAndPipes) {
  const nlohmann::json list = ask(trace_of("wrong"), {"list", "--pipe", "v", "--match", "vmuls"});
  ASSERT_EQ(list.size(), 4);
  const nlohmann::json state = ask(trace_of("wrong"), {"state", "--at", list[1].at("at")});
  EXPECT_EQ(state.at("pipes").at("V").at("activity"), "running");
  EXPECT_EQ(state.at("queue_buffers").at("loads#1"), "dequeued");
  EXPECT_THAT(inspect(trace_of("deadlock"), {"state"}).output,
              HasSubstr("waiting for MTE2_MTE3 id 2, which never comes"));
  EXPECT_THAT(inspect(trace_of("race"), {}).output, HasSubstr("instruction: Add at " + case_line("Add(out, in")));
}

// The product is taken from the operands as the debugger shows them, so all three layouts must have been undone.
TEST(Inspect, ShowsTheCubeOperandsAsPlainMatrices) {
  const std::string trace = shipped_trace("matmul");
  const std::string at = ask(trace, {"list", "--pipe", "M", "--match", "mad(", "--count", "1"}).at(0).at("at");
  std::map<std::string, nlohmann::json> held;
  for (const nlohmann::json& buffer : ask(trace, {"buffers", "--at", at})) {
    if (buffer.at("offset") == 0 && buffer.at("memory").get<std::string>().starts_with("L0")) {
      held[buffer.at("memory")] = ask(trace, {"dump", buffer.at("name"), "--at", at});
    }
  }
  const size_t depth = held.at("L0A").at("shape").at(1);
  const size_t columns = held.at("L0C").at("shape").at(1);
  for (const auto& [row, column] : {std::pair<size_t, size_t>{0, 0}, {17, 3}, {30, 21}}) {
    double sum = 0;
    for (size_t k = 0; k < depth; ++k) {
      sum += held["L0A"]["values"].at(row * depth + k).get<double>() *
             held["L0B"]["values"].at(k * columns + column).get<double>();
    }
    EXPECT_EQ(held["L0C"]["values"].at(row * columns + column), sum);
  }
}

TEST(Inspect, ShowsTheRegistersInsideAVectorFunction) {
  const std::string at = ask(function_trace(), {"list", "--match", "vector_function"}).at(0).at("at");
  const nlohmann::json function = ask(function_trace(), {"state", "--at", at + "/7"}).at("function");
  EXPECT_EQ(function.at("of"), 8);
  for (int lane = 0; lane < 64; ++lane) {
    EXPECT_EQ(function.at("registers").at("p0").at(lane), lane < 6 ? 1 : 0);
    EXPECT_EQ(function.at("registers").at("v1").at(lane), lane < 6 ? 2 * (64 + lane) : 0);
  }
  EXPECT_THAT(inspect(function_trace(), {"state", "--at", at + "/9"}).errors, HasSubstr("that function runs 8"));
  EXPECT_THAT(inspect(function_trace(), {"who", "z[65]"}).output,
              HasSubstr("= 130, written by StoreAlign at function.asc"));
}

TEST(Inspect, SaysWhatThereIsWhenANameIsWrong) {
  const std::pair<std::vector<std::string>, const char*> kMistakes[] = {
      {{"dump", "y"}, "there are x, z, loads#0"},
      {{"who", "z[256]"}, "not among the 256 elements"},
      {{"dump", "UB+0x7fffffffff"}, "outside"},
      {{"dump", "z", "--shape", "100x100"}, "needs more than"},
      {{"state", "--at", "aiv9:1"}, "has no core"},
      {{"state", "--launch", "3"}, "no launch 3"},
      {{"show"}, "not a question"},
      {{"list", "--hex"}, "does not go with"},
      {{"dump", "z", "--save", trace_of("wrong")}, "trace"}};
  for (const auto& [words, message] : kMistakes) {
    const Outcome outcome = inspect(trace_of("wrong"), words);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace ascemu::test
