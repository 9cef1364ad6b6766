#include "emu/op/writers.h"

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "emu/report/present.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {
constexpr uint32_t kSlotBits = 8;
}

Writers::Writers(std::span<const Buffer> buffers) {
  for (const Buffer& buffer : buffers) {
    if (buffer.expected) watch(buffer);
  }
  System::current().machine().observe(*this);
}

Writers::~Writers() { System::current().machine().stop_observing(*this); }

void Writers::watch(const Buffer& buffer) {
  const int64_t element_bytes = buffer.tensor.type->npy.bytes;
  watched_.push_back({buffer.address, *System::current().gm_offset(buffer.address), element_bytes,
                      std::vector<std::atomic<uint32_t>>(buffer.tensor.size_in_bytes() / element_bytes)});
}

void Writers::launch_begin(const Machine& machine) {
  for (const Core* core : machine.cores()) cores_.push_back(core->id());
}

void Writers::after(const Step& step, const Core& /*core*/) {
  const uint32_t mark = step.site << kSlotBits | (step.id.core + 1U);
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes()) continue;
    for (Watched& buffer : watched_) {
      const int64_t size = std::ssize(buffer.marks) * buffer.element_bytes;
      if (access.end() <= buffer.offset || access.begin() >= buffer.offset + size) continue;
      access.for_each_run([&](int64_t begin, int64_t end) {
        const int64_t last = ceil_div(std::min(end - buffer.offset, size), buffer.element_bytes);
        for (int64_t i = std::max<int64_t>(begin - buffer.offset, 0) / buffer.element_bytes; i < last; ++i) {
          buffer.marks[i].store(mark, std::memory_order_relaxed);
        }
      });
    }
  }
}

std::string Writers::describe(const Buffer& buffer, int64_t element) const {
  const auto watched = std::ranges::find(watched_, buffer.address, &Watched::address);
  const uint32_t mark = watched->marks[element];
  if (mark == 0) return "never written";
  const Frame& place = System::current().sites().stack(mark >> kSlotBits).place();
  return fmt::format("written at {}:{} by {}", display_path(place.file), place.line,
                     cores_[mark % (1U << kSlotBits) - 1].name());
}

}  // namespace ascemu::op
