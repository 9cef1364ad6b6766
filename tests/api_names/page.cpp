#include "tests/api_names/page.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using Names = std::vector<std::string>;

constexpr const char* kIntroduction = R"(# API names

Each function, method and function-like macro of the public headers, without `AscendC::`. A chip has ✓ if its device pass
declares the name and does not refuse it in every form. A call that needs a type, a memory or an instruction that
the chip lacks is still refused when it runs; each family's page has those limits.

Clang reads this table from the headers. When they change, `ctest -R api_names` fails and writes the new page into the
build folder.
)";

// By folder, in the order of the page.
constexpr std::pair<const char*, const char*> kFamilies[] = {
    {"resources", "[Tensors, queues, synchronisation and scalars](api-resources.md)"},
    {"copy", "[Copies](api-copy.md)"},
    {"vector", "[Vector arithmetic](api-vector.md)"},
    {"reorder", "[Reducing, gathering, transposing and sorting](api-reduce.md)"},
    {"reg", "[The register API](api-register.md)"},
    {"simt", "[SIMT](api-simt.md)"},
    {"cube", "[The cube](api-cube.md)"},
    {"matmul", "[The Matmul object](api-matmul.md)"},
    {"library", "[High-level functions](api-library.md)"},
    {"op", "[Operator kernels](operators.md)"},
    {"host", "Host tiling"},
};

// The members of a class or a namespace follow its name.
std::string listed(const Names& names) {
  std::map<std::string, std::string> by_scope;
  for (const std::string& name : names) {
    const size_t split = name.rfind("::");
    const bool scoped = split != std::string::npos;
    std::string& list = by_scope[scoped ? name.substr(0, split) : ""];
    list += list.empty() ? "`" : " `";
    for (const char letter : name.substr(scoped ? split + 2 : 0))
      list += letter == '|' ? "\\|" : std::string(1, letter);
    list += '`';
  }
  std::string text;
  for (const auto& [scope, list] : by_scope) {
    if (!text.empty()) text += "<br>";
    if (!scope.empty()) text.append("**").append(scope).append(":** ");
    text += list;
  }
  return text;
}

// A row for each set of chips.
void write_table(std::ostream& page, const ApiNames& names) {
  std::map<std::string, Names, std::greater<>> rows;
  for (const auto& [name, entry] : names) {
    std::string marks;
    for (const Arch arch : kAll<Arch>) marks += entry.chips.contains(arch) ? "| ✓ " : "| no ";
    rows[marks].push_back(name);
  }
  for (const Generation* generation : kGenerations) page << "| " << generation->name << ' ';
  page << "| Names |\n|---|---|---|---|\n";
  for (const auto& [marks, row] : rows) page << marks << "| " << listed(row) << " |\n";
}

void write_pyasc(std::ostream& page, const ApiNames& names) {
  const Names calls = pyasc_calls();
  ApiNames emitted;
  for (const std::string& call : calls) emitted[call] = names.contains(call) ? names.at(call) : ApiName{};
  page << "\n## What pyasc emits\n\n"
       << "The operations of the `Asc` dialect of [pyasc](https://github.com/hicann/pyasc), at commit cecba26, call "
       << calls.size() << " names.\nSome chip supports " << calls.size() - unsupported(calls, names).size()
       << " of them";
  for (const Generation* generation : kGenerations) {
    const auto on_chip = [&](const auto& it) { return it.second.chips.contains(generation->arch); };
    page << (generation == kGenerations[Arch{}] ? ": " : ", ") << std::ranges::count_if(emitted, on_chip) << " on "
         << generation->name;
  }
  page << ".\n\n";
  write_table(page, emitted);
}

}  // namespace

Names pyasc_calls() {
  std::ifstream file(source_folder() / "tests/api_names/pyasc_calls.txt");
  return {std::istream_iterator<std::string>(file), {}};
}

Names unsupported(const Names& calls, const ApiNames& names) {
  Names lacking;
  for (const std::string& call : calls) {
    if (!names.contains(call) || names.at(call).chips.empty()) lacking.push_back(call);
  }
  return lacking;
}

std::string api_names_page(const ApiNames& names) {
  std::map<std::string, ApiNames> by_family;
  for (const auto& named : names) by_family[named.second.family].insert(named);
  std::ostringstream page;
  page << kIntroduction;
  for (const auto& [family, title] : kFamilies) {
    page << "\n## " << title << "\n\n";
    write_table(page, by_family[family]);
    by_family.erase(family);
  }
  if (!by_family.empty()) throw std::logic_error("the family " + by_family.begin()->first + " has no title");
  write_pyasc(page, names);
  return page.str();
}

}  // namespace ascemu::test
