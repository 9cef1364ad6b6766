#include "isa/model/insn/reorder/running_sum.h"

#include <optional>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {

void RunningSum::check(Rules& rules) const {
  rules.type("the type", type, {DType::F16, DType::F32});
  rules.range("the number of rows", rows, 1, rules.generation().bytes[Space::UB]);
  rules.range("the length of a row", columns, 1, rules.generation().bytes[Space::UB]);
  rules.operand("dst", dst, Space::UB);
  rules.operand("src", src, Space::UB);
}

void RunningSum::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, rows * row_bytes());
  footprint.add(Use::Write, "dst", dst, rows * row_bytes());
}

void RunningSum::flow(Flow& flow) const {
  const int64_t element = bytes_of(type);
  for (int64_t line = 0; line < lines(); ++line) {
    std::optional<Ref> undefined;
    for (int64_t step = 0; step < steps(); ++step) {
      const int64_t at = along_rows ? line * row_bytes() + step * element : step * row_bytes() + line * element;
      if (!undefined && flow.any_undefined(src + at, element)) undefined = src + at;
      if (undefined) flow.mix(dst + at, element, *undefined, element);
    }
  }
}

}  // namespace ascemu
