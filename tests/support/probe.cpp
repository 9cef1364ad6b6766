#include "tests/support/probe.h"

#include "emu/execute/define_kind.h"
#include "isa/model/insn/flow.h"

namespace ascemu {
namespace test {

void Probe::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, bytes, {{rows, src_stride}});
  footprint.add(atomic ? Use::Atomic : Use::Write, "dst", dst, bytes, {{rows, dst_stride}});
}

void Probe::flow(Flow& flow) const {
  for (int64_t row = 0; row < rows; ++row) {
    flow.copy(dst + row * dst_stride, src + row * src_stride, bytes);
    if (atomic) flow.copy(dst + row * dst_stride, dst + row * dst_stride, bytes);
  }
}

static void execute(const Probe& probe, ExecContext& context) {
  for (int64_t row = 0; row < probe.rows; ++row) {
    auto* to = context.at<uint8_t>(probe.dst + row * probe.dst_stride);
    const auto* from = context.at<uint8_t>(probe.src + row * probe.src_stride);
    for (uint32_t i = 0; i < probe.bytes; ++i) to[i] = (probe.atomic ? to[i] : 0) + from[i] + probe.addend;
  }
}

}  // namespace test

ASCEMU_DEFINE_KIND(test::Probe);

}  // namespace ascemu
