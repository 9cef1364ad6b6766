#include <gtest/gtest.h>

#include <map>
#include <set>

#include "emu/report/sources.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

namespace fs = std::filesystem;
using Folders = std::set<std::string>;

// A folder may use those that it names, and what they may use. It can only name those above it, so there is no cycle.
const std::pair<std::string, Folders> kLayers[] = {
    {"isa/model", {}},
    {"isa/kernel", {"isa/model"}},
    {"isa/library", {"isa/kernel"}},
    {"isa/host", {"isa/library"}},
    {"isa/op", {"isa/host"}},
    {"isa/include", {"isa/op"}},
    {"emu/base", {"isa/model"}},
    {"emu/report", {"emu/base"}},
    {"emu/execute", {"emu/base"}},
    {"emu/data", {"emu/execute", "isa/host"}},
    {"emu/machine", {"emu/execute"}},
    {"emu/issue", {"emu/machine"}},
    {"emu/check", {"emu/machine"}},
    {"emu/timing", {"emu/machine", "emu/report"}},
    {"emu/trace", {"emu/machine", "emu/report"}},
    {"emu/analysis", {"emu/issue", "emu/check", "emu/timing", "emu/trace", "emu/data"}},
    {"emu/system", {"emu/issue", "emu/check", "emu/timing", "emu/trace", "isa/kernel"}},
    {"emu/compile", {"emu/base", "isa/kernel"}},
    {"emu/op", {"emu/system", "emu/compile", "emu/data", "isa/include"}},
    {"emu/api", {"emu/op"}},
    {"ui/inspect", {"emu/analysis"}},
    {"ui/dap", {"ui/inspect"}},
    {"ui/gui", {"emu/analysis"}},
    {"ui/python", {"emu/api"}},
    {"ui/cli", {"emu/api", "ui/dap"}},
};

std::string layer_of(const std::string& path) { return path.substr(0, path.find('/', path.find('/') + 1)); }

Folders layers_included_by(const fs::path& file) {
  constexpr std::string_view kInclude = "#include \"";
  Folders layers;
  for (const std::string& line : split_lines(read_file(file))) {
    if (!line.starts_with(kInclude)) continue;
    const std::string header = line.substr(kInclude.size(), line.find('"', kInclude.size()) - kInclude.size());
    if (fs::exists(source_folder() / header)) layers.insert(layer_of(header));
  }
  return layers;
}

TEST(Layout, EachFolderIncludesOnlyWhatLiesBelowIt) {
  std::map<std::string, Folders> reach;
  for (const auto& [layer, below] : kLayers) {
    Folders allowed{layer};
    for (const std::string& lower : below) allowed.insert(reach.at(lower).begin(), reach.at(lower).end());
    reach[layer] = allowed;
  }
  for (const char* top : {"isa", "emu", "ui"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_folder() / top)) {
      const fs::path& file = entry.path();
      if (file.extension() != ".h" && file.extension() != ".cpp") continue;
      const std::string name = file.lexically_relative(source_folder());
      ASSERT_TRUE(reach.contains(layer_of(name))) << name << " lies in no folder of the table";
      for (const std::string& used : layers_included_by(file)) {
        EXPECT_TRUE(reach[layer_of(name)].contains(used)) << name << " may not include from " << used;
      }
    }
  }
}

}  // namespace
}  // namespace ascemu::test
