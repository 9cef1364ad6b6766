#include "emu/api/process/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>

#include "emu/base/files.h"

namespace ascemu {
namespace {

using JournalJson = nlohmann::ordered_json;

constexpr const char* kJournalName = "ascemu-journal";
// A record is a JSON object between two zero bytes, so a torn one spoils no other. These begin two kinds of them.
constexpr std::string_view kFailingRecord{"\0{\"fails\":true,", 15};
constexpr std::string_view kClaimRecord{"\0{\"trace\":", 10};
// These are lcov's text instead.
constexpr std::string_view kCoverageRecord{"\0TN:", 4};

struct Part {
  std::string author;
  bool is_final = false;
  size_t inherited_launches = 0;
  JournalJson launches = JournalJson::array();
  JournalJson findings = JournalJson::array();
};

// In the order in which their authors began.
std::vector<Part> parts_of(std::string_view records, std::string& cut_short) {
  std::vector<Part> parts;
  for (size_t at = 0, end = 0; at < records.size(); at = end + 1) {
    end = std::min(records.find('\0', at), records.size());
    JournalJson record = JournalJson::parse(records.substr(at, end - at), nullptr, /*allow_exceptions=*/false);
    if (cut_short.empty() && record.contains("cut_short")) cut_short = record["cut_short"];
    if (!record.contains("report")) continue;
    const std::string author = record["author"];
    auto part = std::ranges::find(parts, author, &Part::author);
    if (part == parts.end()) part = parts.insert(part, Part{author});
    part->inherited_launches = record["inherited"];
    if (record["final"]) {
      part->is_final = true;
      part->launches = std::move(record["report"]["launches"]);
      part->findings.clear();
    }
    for (JournalJson& finding : record["report"]["findings"]) part->findings.push_back(std::move(finding));
  }
  return parts;
}

std::string identity_in_report(const JournalJson& finding) {
  JournalJson identity = JournalJson::array({finding["kind"], finding["severity"]});
  for (size_t i = 0; i < std::min<size_t>(finding["sites"].size(), 2); ++i) {
    identity.insert(identity.end(), {finding["sites"][i]["file"], finding["sites"][i]["line"]});
  }
  return identity.dump();
}

// A finding too, for the sake of readers that look only for those.
JournalJson unfinished_finding(std::string_view why, int status) {
  return {{"kind", "unfinished"},
          {"severity", "error"},
          {"message", why},
          {"fix", ""},
          {"count", 1},
          {"launch", 0},
          {"sites", JournalJson::array()},
          {"fails", status != kExitClean}};
}

std::string merged_report(std::vector<Part> parts, int status, std::string_view cut_short) {
  JournalJson launches = JournalJson::array();
  JournalJson findings = JournalJson::array();
  std::set<std::string> known;
  for (Part& part : parts) {
    if (!part.is_final && cut_short.empty()) cut_short = "a process of the run was ended before it had finished";
    for (JournalJson& finding : part.findings) {
      const size_t launch = finding["launch"];
      if (launch >= part.inherited_launches) finding["launch"] = launches.size() + launch - part.inherited_launches;
      if (known.insert(identity_in_report(finding)).second) findings.push_back(std::move(finding));
    }
    for (size_t i = part.inherited_launches; i < part.launches.size(); ++i)
      launches.push_back(std::move(part.launches[i]));
  }
  if (!cut_short.empty()) findings.push_back(unfinished_finding(cut_short, status));
  JournalJson report{{"version", 1}, {"finished", cut_short.empty()}, {"status", status}};
  report["launches"] = std::move(launches);
  report["findings"] = std::move(findings);
  return report.dump(2, ' ', false, JournalJson::error_handler_t::replace) + "\n";
}

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)) {
  if (!path_.empty()) return;
  descriptor_ = memfd_create(kJournalName, MFD_CLOEXEC);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot begin a run");
  path_ = fmt::format("/proc/{}/fd/{}", getpid(), descriptor_);
}

Journal::~Journal() {
  if (descriptor_ >= 0) close(descriptor_);
}

// A program may have closed the descriptor, and have a file of its own under that number.
bool Journal::exists() const {
  std::error_code gone;
  return std::filesystem::read_symlink(path_, gone).native().starts_with(fmt::format("/memfd:{}", kJournalName));
}

void Journal::append(const std::string& record) {
  const std::string framed = '\0' + record + '\0';
  const int file = exists() ? open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (file < 0 || write(file, framed.data(), framed.size()) != std::ssize(framed)) kept_ += framed;
  if (file >= 0) close(file);
}

std::string Journal::records() const { return (exists() ? read_file(path_) : "") + kept_; }

void Journal::add(const Entry& entry) {
  append(fmt::format(R"({{"fails":{},"author":"{}","final":{},"inherited":{},"report":{}}})", entry.fails, entry.author,
                     entry.is_final, entry.inherited_launches, entry.report));
}

void Journal::add(const Coverage& coverage) { append(coverage.lcov()); }

Coverage Journal::coverage() const {
  Coverage all;
  const std::string text = records();
  for (size_t at = 0; (at = text.find(kCoverageRecord, at)) != text.npos;) all.add(text.c_str() + ++at);
  return all;
}

void Journal::note_cut_short(std::string_view why) {
  append(JournalJson{{"cut_short", why}}.dump(-1, ' ', false, JournalJson::error_handler_t::replace));
}

bool Journal::claim_trace(std::string_view author) {
  const std::string claim = fmt::format(R"({{"trace":"{}"}})", author);
  append(claim);
  const std::string all = records();
  return all.compare(all.find(kClaimRecord) + 1, claim.size(), claim) == 0;
}

bool Journal::fails() const { return records().find(kFailingRecord) != std::string::npos; }

std::string Journal::report(int status) const {
  std::string cut_short;
  std::vector<Part> parts = parts_of(records(), cut_short);
  return merged_report(std::move(parts), status, cut_short);
}

bool takes_one_report(const std::string& file) {
  std::error_code unknown;
  return std::filesystem::is_other(file, unknown);
}

void start_report(const std::string& file, std::string_view why, int status) {
  if (!file.empty() && !takes_one_report(file)) write_file(file, merged_report({}, status, why));
}

bool write_report(const std::string& file, const std::string& text) {
  if (std::ofstream(file) << text << std::flush) return true;
  std::fprintf(stderr, "ascemu: error: cannot write %s: %s\n", file.c_str(), std::strerror(errno));
  return false;
}

}  // namespace ascemu
