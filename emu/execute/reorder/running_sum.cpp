#include "isa/model/insn/reorder/running_sum.h"

#include <numeric>
#include <vector>

#include "emu/execute/convert.h"
#include "emu/execute/define_kind.h"

namespace ascemu {

void execute(const RunningSum& insn, ExecContext& context) {
  std::vector<float> sums(size_t{insn.rows} * insn.columns);
  widen(insn.type, context.at(insn.src), sums.data(), sums.size());
  if (insn.along_rows) {
    for (auto row = sums.begin(); row != sums.end(); row += insn.columns)
      std::partial_sum(row, row + insn.columns, row);
  } else {
    for (size_t i = insn.columns; i < sums.size(); ++i) sums[i] += sums[i - insn.columns];
  }
  narrow(insn.type, sums.data(), context.at(insn.dst), sums.size(), insn.saturate);
}

ASCEMU_DEFINE_KIND(RunningSum);

}  // namespace ascemu
