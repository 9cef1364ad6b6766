#include "emu/compile/card_assembly.h"

#include <cctype>

namespace ascemu::compile {
namespace {

// What stands between a statement's parenthesis and that of its one operand, without spaces and escaped spaces.
constexpr std::pair<std::string_view, std::string_view> kCardStatements[] = {
    {R"("MOV%0,SYS_CNT":"+l")", "move_from_sys_cnt"}, {R"("MOV%0,SYS_CNT":"=l")", "move_from_sys_cnt"},
    {R"("MOV%0,PC":"+l")", "move_from_pc"},           {R"("MOV%0,PC":"=l")", "move_from_pc"},
    {R"("MOVEMASKMASK[0],%0"::"l")", "move_mask<0>"}, {R"("MOVEMASKMASK[1],%0"::"l")", "move_mask<1>"},
};

std::string without_spaces(std::string_view text) {
  std::string kept;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\n") || text.substr(at).starts_with("\\t")) {
      ++at;
    } else if (text[at] != '\\' && std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      kept += text[at];
    }
  }
  return kept;
}

}  // namespace

std::string with_card_assembly_lowered(const SourceText& file) {
  const std::string_view code = file.code(), original = file.text();
  std::string text;
  size_t copied = 0;
  for (const std::string_view word : words_in(code)) {
    if (word != "asm" && word != "__asm" && word != "__asm__") continue;
    const size_t begin = word.data() - code.data();
    const size_t open = code.find('(', begin);
    const size_t operand = open == code.npos ? open : code.find_first_of("()", open + 1);
    if (begin < copied || operand == code.npos || code[operand] != '(') continue;
    const std::string statement = without_spaces(original.substr(open + 1, operand - open - 1));
    for (const auto& [spelling, function] : kCardStatements) {
      if (statement != spelling) continue;
      text.append(original, copied, begin - copied).append("::ascemu::shim::").append(function).append("(");
      for (size_t at = begin; at < operand; ++at) {
        if (original[at] == '\n') text.append("\\\n");
      }
      copied = operand;
    }
  }
  return text.append(original, copied);
}

}  // namespace ascemu::compile
