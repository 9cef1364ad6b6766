#include "emu/op/writers.h"

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "emu/report/present.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

constexpr uint32_t kSlotBits = 8;
constexpr uint32_t kHasElementMarks = 1U << 31;
constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

Writers::Writers(std::span<const Buffer> buffers) {
  for (const Buffer& buffer : buffers) {
    if (buffer.expected) watch(buffer);
  }
  System::current().machine().observe(*this);
}

Writers::~Writers() { System::current().machine().stop_observing(*this); }

void Writers::watch(const Buffer& buffer) {
  const int64_t element_bytes = buffer.tensor.type->npy.bytes;
  const int64_t bytes = buffer.tensor.size_in_bytes();
  // Pages of these that are never written take no memory.
  const auto marks_for = [bytes](int64_t each) {
    Marks marks(static_cast<std::atomic<uint32_t>*>(std::calloc((bytes + kBlockBytes) / each, sizeof(uint32_t))),
                std::free);
    if (marks == nullptr) throw std::bad_alloc();
    return marks;
  };
  watched_.push_back({buffer.address, *System::current().gm_offset(buffer.address), bytes, element_bytes,
                      marks_for(kBlockBytes), marks_for(element_bytes)});
}

void Writers::Watched::note(int64_t begin, int64_t end, uint32_t mark) {
  const auto mark_elements = [this](int64_t from, int64_t to, uint32_t value) {
    for (int64_t i = from / element_bytes; i * element_bytes < to; ++i) elements[i].store(value, kRelaxed);
  };
  for (int64_t block = begin / kBlockBytes; block * kBlockBytes < end; ++block) {
    const int64_t from = std::max<int64_t>(begin, block * kBlockBytes);
    const int64_t to = std::min<int64_t>(end, (block + 1) * kBlockBytes);
    if (to - from < kBlockBytes) {
      blocks[block].fetch_or(kHasElementMarks, kRelaxed);
      mark_elements(from, to, mark);
      continue;
    }
    if ((blocks[block].load(kRelaxed) & kHasElementMarks) != 0) mark_elements(from, to, 0);
    blocks[block].store(mark, kRelaxed);
  }
}

void Writers::launch_begin(const Machine& machine) {
  for (const Core* core : machine.cores()) cores_.push_back(core->id());
}

void Writers::after(const Step& step, const Core& /*core*/) {
  const uint32_t mark = step.site << kSlotBits | (step.id.core + 1U);
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.writes()) continue;
    for (Watched& buffer : watched_) {
      if (access.end() <= buffer.offset || access.begin() >= buffer.offset + buffer.bytes) continue;
      access.for_each_run([&](int64_t begin, int64_t end) {
        begin = std::max<int64_t>(begin - buffer.offset, 0);
        end = std::min(end - buffer.offset, buffer.bytes);
        if (begin < end) buffer.note(begin, end, mark);
      });
    }
  }
}

std::string Writers::describe(const Buffer& buffer, int64_t element) const {
  const auto watched = std::ranges::find(watched_, buffer.address, &Watched::address);
  uint32_t mark = watched->elements[element];
  if (mark == 0) mark = watched->blocks[element * watched->element_bytes / kBlockBytes] & ~kHasElementMarks;
  if (mark == 0) return "never written";
  const Frame& place = System::current().sites().stack(mark >> kSlotBits).place();
  return fmt::format("written at {}:{} by {}", display_path(place.file), place.line,
                     cores_[mark % (1U << kSlotBits) - 1].name());
}

}  // namespace ascemu::op
