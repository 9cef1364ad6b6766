#include "ui/cli/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

namespace ascemu::cli {
namespace {

// XML cannot hold control characters or broken UTF-8, and source files and their names can.
std::string fit_for_xml(const std::string& text) {
  using nlohmann::json;
  std::string fit = json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  std::ranges::replace_if(fit, [](unsigned char it) { return it < ' ' && it != '\n' && it != '\t'; }, ' ');
  return fit;
}

}  // namespace

std::string junit_xml(const std::string& suite, std::span<const TestCase> cases) {
  using Verdict = TestCase::Verdict;
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites").append_child("testsuite");
  root.append_attribute("name") = suite.c_str();
  root.append_attribute("tests") = cases.size();
  root.append_attribute("failures") = std::ranges::count(cases, Verdict::Failed, &TestCase::verdict);
  root.append_attribute("errors") = std::ranges::count(cases, Verdict::Broken, &TestCase::verdict);
  root.append_attribute("skipped") = std::ranges::count(cases, Verdict::Skipped, &TestCase::verdict);
  for (const TestCase& test : cases) {
    pugi::xml_node node = root.append_child("testcase");
    node.append_attribute("classname") = suite.c_str();
    node.append_attribute("name") = fit_for_xml(test.name).c_str();
    node.append_attribute("time") = fmt::format("{:.3f}", test.seconds).c_str();
    if (test.verdict == Verdict::Passed) continue;
    pugi::xml_node problem = node.append_child(test.verdict == Verdict::Failed   ? "failure"
                                               : test.verdict == Verdict::Broken ? "error"
                                                                                 : "skipped");
    problem.append_attribute("message") = fit_for_xml(test.summary).c_str();
    problem.text() = fit_for_xml(test.details).c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace ascemu::cli
