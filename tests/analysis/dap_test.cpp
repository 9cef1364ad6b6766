#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/analysis/variable_cases.h"

namespace ascemu::test {
namespace {

using Json = nlohmann::json;

std::string framed(const std::string& body) { return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body); }

// Sends all its requests at once. The numbers of frames and variables start from 1 at each stop.
class DapScript {
 public:
  int ask(const char* command, const Json& arguments = Json::object()) {
    input +=
        framed(Json{{"seq", ++asked_}, {"type", "request"}, {"command", command}, {"arguments", arguments}}.dump());
    return asked_;
  }
  void play() {
    cases().write("requests", input);
    const Outcome outcome = cases().run({"sh", "-c", "exec \"$0\" dap <requests", build_folder() / "bin/ascemu"});
    EXPECT_EQ(outcome.status, 0) << outcome;
    for (size_t at = 0; at < outcome.output.size();) {
      const size_t length = std::stoul(outcome.output.substr(at + std::string_view("Content-Length:").size(), 12));
      at = outcome.output.find("\r\n\r\n", at) + 4;
      messages.push_back(Json::parse(outcome.output.substr(std::exchange(at, at + length), length)));
    }
  }
  Json response(int request) const {
    return *std::ranges::find_if(messages,
                                 [request](const Json& it) { return it.value("request_seq", -1) == request; });
  }
  Json body(int request) const {
    EXPECT_EQ(response(request)["success"], true) << response(request);
    return response(request)["body"];
  }

  std::string input;
  std::vector<Json> messages;

 private:
  int asked_ = 0;
};

TEST(Dap, BreaksStepsBothWaysAndReadsATensor) {
  const Json second_core = {{"threadId", 2}};
  DapScript script;
  script.ask("initialize");
  script.ask("launch", {{"trace", variables_trace("kinds")}});
  const int copy = variables_line("DataCopy(to, x_gm_");
  const int set = script.ask(
      "setBreakpoints", {{"source", {{"path", variables_source()}}},
                         {"breakpoints", {{{"line", copy}, {"condition", "on aiv1 if row == 2"}}, {{"line", 1}}}}});
  script.ask("configurationDone");
  const int threads = script.ask("threads");
  const int stack = script.ask("stackTrace", second_core);
  script.ask("scopes", {{"frameId", 1}});
  const int locals = script.ask("variables", {{"variablesReference", 1}});
  script.ask("next", second_core);
  const int later = script.ask("stackTrace", second_core);
  script.ask("stepBack", second_core);
  const int again = script.ask("stackTrace", second_core);
  const int tensor = script.ask("evaluate", {{"expression", "to"}, {"frameId", 1}});
  const int elements = script.ask("variables", {{"variablesReference", 1}, {"start", 5}, {"count", 2}});
  const int history = script.ask("evaluate", {{"expression", "who to[5]"}, {"context", "repl"}});
  script.ask("stepOut", second_core);
  const int outside = script.ask("stackTrace", second_core);
  script.play();

  EXPECT_EQ(script.body(set)["breakpoints"][0]["verified"], true);
  EXPECT_EQ(script.body(set)["breakpoints"][1]["verified"], false);
  EXPECT_EQ(script.body(threads)["threads"][1], (Json{{"id", 2}, {"name", "aiv1"}}));
  EXPECT_EQ(script.body(stack)["stackFrames"][0]["name"], "Load");
  EXPECT_EQ(script.body(stack)["stackFrames"][0]["source"]["path"], variables_source());
  EXPECT_THAT(script.body(locals).dump(), testing::HasSubstr(R"("name":"row","type":"uint32_t","value":"2")"));
  EXPECT_EQ(script.body(later)["stackFrames"][0]["line"], copy + 1);
  EXPECT_EQ(script.body(again)["stackFrames"][0]["line"], copy);
  EXPECT_EQ(script.body(tensor)["indexedVariables"], 64);
  EXPECT_EQ(script.body(elements)["variables"][1]["value"], "134");
  EXPECT_THAT(script.body(history).dump(), testing::HasSubstr("x[133]"));
  EXPECT_EQ(script.body(outside)["stackFrames"][0]["line"], variables_line("const auto load"));
}

TEST(Dap, StopsAtAFindingOfAReleasedTraceAndSendsItsSource) {
  DapScript script;
  script.ask("launch", {{"trace", shipped_trace("formats/1/no_return_flags")}});
  script.ask("configurationDone");
  const int finding = script.ask("exceptionInfo", {{"threadId", 1}});
  const int source = script.ask("source", {{"sourceReference", 1}});
  script.play();
  EXPECT_EQ(script.body(finding)["exceptionId"], "race");
  EXPECT_THAT(script.body(source).dump(), testing::HasSubstr("#include"));
  EXPECT_THAT(Json(script.messages).dump(), testing::HasSubstr("This trace has no variables"));
}

TEST(Dap, AnswersEachMalformedMessageWithAnErrorAndGoesOn) {
  const std::string malformed[] = {framed("{not json"),
                                   framed("[1]"),
                                   framed(R"({"seq": "x", "type": "request", "command": 3})"),
                                   framed(std::string(5000, '[')),
                                   "Content-Length: many\r\n\r\n",
                                   "Content-Length: 99999999999\r\n\r\n{}"};
  DapScript script;
  for (const std::string& message : malformed) script.input += message;
  const int refused[] = {script.ask("threads"), script.ask("launch", {{"trace", 7}}),
                         script.ask("launch", {{"trace", "missing"}}), script.ask("fly")};
  const int opened = script.ask("launch", {{"trace", variables_trace("kinds")}});
  const int wrong[] = {script.ask("scopes", {{"frameId", 9}}), script.ask("variables", {{"variablesReference", -1}}),
                       script.ask("next", "text")};
  script.play();
  for (size_t i = 0; i < std::size(malformed); ++i) EXPECT_EQ(script.messages.at(i)["success"], false);
  for (const int request : refused) EXPECT_EQ(script.response(request)["success"], false);
  EXPECT_EQ(script.response(opened)["success"], true);
  for (const int request : wrong) EXPECT_EQ(script.response(request)["success"], false);
}

}  // namespace
}  // namespace ascemu::test
