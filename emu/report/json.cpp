#include <nlohmann/json.hpp>

#include "emu/report/present.h"

namespace ascemu {
namespace {

using ReportJson = nlohmann::ordered_json;

ReportJson party_json(const Party& party, const SiteTable& sites) {
  const Stack& stack = sites.stack(party.site);
  ReportJson frames = ReportJson::array();
  for (const Frame& frame : stack.frames) {
    if (frame.user) frames.push_back({{"function", frame.function}, {"file", frame.file}, {"line", frame.line}});
  }
  return {{"file", stack.place().file},
          {"line", stack.place().line},
          {"core", party.core ? party.core->name() : "host"},
          {"pipe", party.core ? name_of(party.pipe) : ""},
          {"api", stack.api()},
          {"label", party.label},
          {"stack", frames}};
}

ReportJson finding_json(const Finding& finding, const SiteTable& sites) {
  ReportJson json{{"kind", public_name(finding.kind)},
                  {"severity", public_name(finding.severity)},
                  {"message", finding.message},
                  {"fix", finding.fix},
                  {"count", finding.count},
                  {"launch", finding.launch},
                  {"sites", ReportJson::array()}};
  for (const Party& party : finding.parties) json["sites"].push_back(party_json(party, sites));
  if (const std::optional<ByteRange>& bytes = finding.bytes) {
    json["bytes"] = {{"memory", name_of(bytes->space)}, {"begin", bytes->begin}, {"end", bytes->end}};
  }
  return json;
}

}  // namespace

std::string report_json(std::span<const LaunchSummary> launches, std::span<const Finding> findings,
                        const SiteTable& sites) {
  ReportJson report{{"version", 1}, {"launches", ReportJson::array()}, {"findings", ReportJson::array()}};
  for (const LaunchSummary& launch : launches) {
    ReportJson json{{"kernel", launch.kernel}, {"blocks", launch.blocks}, {"instructions", launch.instructions}};
    if (launch.estimated_us) json["estimated_us"] = *launch.estimated_us;
    report["launches"].push_back(std::move(json));
  }
  for (const Finding& finding : findings) report["findings"].push_back(finding_json(finding, sites));
  return report.dump(2, ' ', false, ReportJson::error_handler_t::replace) + "\n";
}

}  // namespace ascemu
