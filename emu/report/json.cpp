#include <nlohmann/json.hpp>

#include "emu/report/present.h"

namespace ascemu {
namespace {

using ReportJson = nlohmann::ordered_json;

ReportJson party_json(const Party& party, const SiteTable& sites, const Sources& sources) {
  const Stack& stack = sites.stack(party.site);
  ReportJson frames = ReportJson::array();
  for (const Frame& frame : stack.frames) {
    if (frame.user) frames.push_back({{"function", frame.function}, {"file", frame.file}, {"line", frame.line}});
  }
  return {{"file", stack.place().file},
          {"line", stack.place().line},
          {"code", sources.line(stack.place().file, stack.place().line)},
          {"core", party.core ? party.core->name() : "host"},
          {"pipe", party.core ? name_of(party.pipe) : ""},
          {"api", stack.api()},
          {"label", party.label},
          {"stack", frames}};
}

ReportJson finding_object(const Finding& finding, const SiteTable& sites, const Sources& sources) {
  ReportJson json{{"kind", public_name(finding.kind)},
                  {"severity", public_name(finding.severity)},
                  {"message", finding.message},
                  {"fix", finding.fix},
                  {"count", finding.count},
                  {"launch", finding.launch},
                  {"sites", ReportJson::array()}};
  for (const Party& party : finding.parties) json["sites"].push_back(party_json(party, sites, sources));
  if (const std::optional<ByteRange>& bytes = finding.bytes) {
    json["bytes"] = {{"memory", name_of(bytes->space)}, {"begin", bytes->begin}, {"end", bytes->end}};
  }
  return json;
}

std::string text_of(const ReportJson& json) { return json.dump(2, ' ', false, ReportJson::error_handler_t::replace); }

}  // namespace

std::string finding_json(const Finding& finding, const SiteTable& sites, const Sources& sources) {
  return text_of(finding_object(finding, sites, sources));
}

std::string report_json(std::span<const LaunchSummary> launches, std::span<const JudgedFinding> findings,
                        const SiteTable& sites, const Sources& sources) {
  ReportJson report{{"version", 1}, {"launches", ReportJson::array()}, {"findings", ReportJson::array()}};
  for (const LaunchSummary& launch : launches) {
    ReportJson json{{"kernel", launch.kernel}, {"blocks", launch.blocks}, {"instructions", launch.instructions}};
    if (launch.estimated_us) json["estimated_us"] = *launch.estimated_us;
    report["launches"].push_back(std::move(json));
  }
  for (const JudgedFinding& judged : findings) {
    ReportJson json = finding_object(judged.finding, sites, sources);
    json["fails"] = judged.fails;
    if (judged.in_baseline) json["in_baseline"] = true;
    report["findings"].push_back(std::move(json));
  }
  return text_of(report) + "\n";
}

}  // namespace ascemu
