#pragma once

#include <filesystem>
#include <iosfwd>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "emu/base/files.h"

namespace ascemu::test {

// How a process ended.
struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;
};

// Shows all of it, for a failed expectation.
std::ostream& operator<<(std::ostream& to, const Outcome& outcome);

// The parts of a --report file that most tests ask about. `Workspace::json` gives the rest.
struct Report {
  struct Site {
    std::string file;
    int line = 0;
    std::string core;
    std::string pipe;
  };
  struct Finding {
    std::string kind;
    std::string severity;
    std::string message;
    std::vector<Site> sites;
  };

  std::vector<std::string> kernels;
  std::vector<Finding> findings;
};

// The build tree that this test program lies in.
std::filesystem::path build_folder();
std::filesystem::path source_folder();

// A folder in which a test works as a user does, with a build cache of its own. Its name has a space and Chinese in it.
class Workspace {
 public:
  Workspace();

  std::filesystem::path operator/(const std::filesystem::path& name) const { return folder_ / name; }
  // Makes the folders on the way.
  void write(const std::filesystem::path& name, std::string_view text) const;
  // Copies what a folder of the repository holds into this one.
  void copy(const std::filesystem::path& from_source_folder) const;
  std::string read(const std::filesystem::path& name) const { return read_file(folder_ / name); }
  // The line of a file, from 1, on which `text` first occurs.
  int line_of(const std::filesystem::path& name, std::string_view text) const;

  // Runs a program in this folder. `environment` holds "NAME=value" settings.
  Outcome run(const std::vector<std::string>& command, std::vector<std::string> environment = {}) const;
  Outcome ascemu(std::vector<std::string> arguments, std::vector<std::string> environment = {}) const;

  nlohmann::json json(const std::filesystem::path& name) const;
  Report report(const std::filesystem::path& name) const;

 private:
  TemporaryFolder root_;
  std::filesystem::path folder_;
};

}  // namespace ascemu::test
