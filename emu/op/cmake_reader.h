#pragma once

#include <map>

#include "emu/compile/invocation.h"

namespace ascemu::op {

struct CmakeCall {
  // In lower case.
  std::string command;
  // A variable that nothing has set stays as it is written.
  compile::Words arguments;

  // The arguments from the keyword to the next one, which is any word in capitals. "" gives those before the first.
  compile::Words after(std::string_view keyword) const;
};

// Reads CMake files for what they say, and runs nothing. Variables last from one file to the next. Every branch is
// taken, but those for tests and for other chips.
class CmakeReader {
 public:
  CmakeReader(const std::filesystem::path& root, const Generation& generation);

  // A missing file is empty.
  std::vector<CmakeCall> read(const std::filesystem::path& file, const std::filesystem::path& source_folder);
  compile::Words variable(const std::string& name) const;

 private:
  std::string expanded(std::string word) const;
  std::optional<bool> truth_of(const compile::Words& condition) const;
  void assign(const CmakeCall& call);

  const Generation* generation_;
  std::map<std::string, std::string> variables_;
};

}  // namespace ascemu::op
