#include "tests/support/workspace.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "emu/base/process.h"

namespace ascemu::test {

std::ostream& operator<<(std::ostream& to, const Outcome& outcome) {
  return to << "status " << outcome.status << "\n--- output\n" << outcome.output << "--- errors\n" << outcome.errors;
}

std::filesystem::path build_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path source_folder() {
  return std::filesystem::canonical(build_folder() / "include/ascemu/isa").parent_path();
}

Workspace::Workspace() : folder_(root_ / "my 算子") { std::filesystem::create_directory(folder_); }

void Workspace::write(const std::filesystem::path& name, std::string_view text) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  write_file(folder_ / name, text);
}

void Workspace::copy(const std::filesystem::path& from_source_folder) const {
  std::filesystem::copy(source_folder() / from_source_folder, folder_, std::filesystem::copy_options::recursive);
}

int Workspace::line_of(const std::filesystem::path& name, std::string_view text) const {
  const std::string whole = read(name);
  const size_t at = whole.find(text);
  if (at == std::string::npos) throw std::invalid_argument(name.string() + " lacks " + std::string(text));
  return static_cast<int>(std::count(whole.data(), whole.data() + at, '\n')) + 1;
}

Outcome Workspace::run(const std::vector<std::string>& command, std::vector<std::string> environment) const {
  // Of two settings of one name, the first counts. All tests share their precompiled headers.
  environment.insert(environment.end(),
                     {"XDG_CACHE_HOME=" + (build_folder() / "tests/cache").string(), "ASCEMU_OPTIONS="});
  const TemporaryFolder streams(root_.path());
  const Exit exit = Child({command, environment, folder_, streams / "output", streams / "errors"}).wait();
  return {exit.status, read_file(streams / "output"), read_file(streams / "errors")};
}

Outcome Workspace::ascemu(std::vector<std::string> arguments, std::vector<std::string> environment) const {
  arguments.insert(arguments.begin(), build_folder() / "bin/ascemu");
  return run(arguments, std::move(environment));
}

nlohmann::json Workspace::json(const std::filesystem::path& name) const { return nlohmann::json::parse(read(name)); }

Report Workspace::report(const std::filesystem::path& name) const {
  const nlohmann::json whole = json(name);
  Report report;
  for (const auto& launch : whole.at("launches")) report.kernels.push_back(launch.at("kernel"));
  for (const auto& finding : whole.at("findings")) {
    report.findings.push_back({finding.at("kind"), finding.at("severity"), finding.at("message")});
    for (const auto& site : finding.at("sites")) {
      report.findings.back().sites.push_back(
          {site.at("file"), site.at("line"), site.value("core", ""), site.value("pipe", "")});
    }
  }
  return report;
}

}  // namespace ascemu::test
