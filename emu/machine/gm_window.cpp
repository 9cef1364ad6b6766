#include "emu/machine/gm_window.h"

#include <sys/mman.h>

#include <mutex>
#include <set>

#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

struct WindowPlaces {
  std::mutex mutex;
  std::set<uintptr_t> taken;
};

WindowPlaces& window_places() {
  static auto& places = *new WindowPlaces;
  return places;
}

}  // namespace

GmWindow::GmWindow() : place_(uintptr_t{0x1200} << 32) {
  auto& [mutex, taken] = window_places();
  const std::lock_guard lock(mutex);
  while (taken.contains(place_)) place_ += kGmWindowBytes;
  if (!address_space_limit()) reserved_.emplace(kGmWindowBytes, place_);
  data_ = reserved_ ? reserved_->data() : reinterpret_cast<std::byte*>(place_);
  taken.insert(place_);
}

GmWindow::~GmWindow() {
  reserved_ ? reserved_.reset() : static_cast<void>(munmap(data_, kGmWindowBytes));
  const std::lock_guard lock(window_places().mutex);
  window_places().taken.erase(place_);
}

bool GmWindow::open(size_t offset, size_t bytes) {
  if (reserved_) return reserved_->open(offset, bytes);
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  return mmap(data_ + offset, bytes, PROT_READ | PROT_WRITE, kFlags, -1, 0) == data_ + offset;
}

void GmWindow::close(size_t offset, size_t bytes) {
  reserved_ ? reserved_->close(offset, bytes) : static_cast<void>(munmap(data_ + offset, bytes));
}

}  // namespace ascemu
