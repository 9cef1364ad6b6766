#include <algorithm>
#include <string>

#include "isa/kernel/memory/buffers.h"
#include "isa/kernel/state.h"
#include "isa/library/values.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/vector/clobber.h"

namespace ascemu::library {

Matrix::Matrix(Call& call, const View& view, int lease)
    : View(view), call_(&call), lease_(lease), is_result_(lease != kNoLease) {}

Matrix::Matrix(const Matrix& other)
    : View(other), call_(other.call_), lease_(other.lease_), is_result_(other.is_result_) {
  if (lease_ != kNoLease) ++call_->leases_[lease_].users;
}

Matrix& Matrix::operator=(const Matrix& other) {
  if (this == &other) return *this;
  if (other.lease_ != kNoLease) ++call_->leases_[other.lease_].users;
  if (lease_ != kNoLease) --call_->leases_[lease_].users;
  View::operator=(other);
  lease_ = other.lease_;
  is_result_ = other.is_result_;
  return *this;
}

Matrix::~Matrix() {
  if (lease_ != kNoLease) --call_->leases_[lease_].users;
}

Matrix Matrix::operator[](const Tile& tile) const {
  Matrix part = *this;
  part.at = address(tile.row, tile.column);
  part.rows = rows == 1 ? 1 : tile.rows;
  part.columns = tile.columns;
  part.is_result_ = is_result_ && part.at.offset == at.offset && part.rows == rows && part.columns == columns;
  return part;
}

Matrix Matrix::as(DType other) const {
  Matrix same = *this;
  same.type = other;
  same.columns = ceil_div(columns * bits_of(type), bits_of(other));
  return same;
}

Matrix Matrix::flat() const {
  Matrix line = *this;
  line.columns = (rows - 1) * pitch * 8 / bits_of(type) + columns;
  line.rows = 1;
  return line;
}

Call::Call(const char* name, const Operand& tmp) : name_(name), tmp_(tmp), generation_(this_block().chip->generation) {}

void Call::accept(const Operand& operand, DTypeSet types, DTypeSet more_on_registers) const {
  if (on_registers()) types = types | more_on_registers;
  if (!operand.present() || types.contains(operand.type)) return;
  std::string fix;
  for (const DType type : kAll<DType>) {
    if (types.contains(type)) fix += std::string(fix.empty() ? "use one of " : ", ") + spelling_of(type);
  }
  shim::fail(FindingKind::Unsupported, fix.c_str(), "%s does not take %s on %s", name_, spelling_of(operand.type),
             generation_.name);
}

void Call::require(bool condition, const char* rule) const {
  if (!condition) shim::fail(FindingKind::BadOperand, "", "%s: %s", name_, rule);
}

void Call::warn(const char* fix, const char* what) const {
  shim::warn(FindingKind::BadOperand, fix, "%s: %s; a card's result is undefined", name_, what);
}

void Call::refuse(const char* what) const {
  shim::fail(FindingKind::Unsupported, "", "ascemu does not model %s with %s", name_, what);
}

Matrix Call::tensor(const Operand& operand, int64_t rows, int64_t columns, int64_t stride) {
  require(rows >= 0 && columns >= 0, "a count or a length is negative");
  require(columns <= stride, "a row has more elements than its padded length");
  View view{operand.at, operand.type, rows, columns};
  view.pitch = view.bytes(stride);
  if (!operand.is_tensor() || rows == 0 || columns == 0) return {*this, view, Matrix::kNoLease};
  const int64_t size = generation_.bytes[Space::UB];
  if (std::max(rows, columns) > 2 * size || view.extent() > size) {
    shim::fail(FindingKind::OutOfBounds, "check the count and the shape",
               "%s was given %lld rows of %lld elements, which is more than UB holds", name_,
               static_cast<long long>(rows), static_cast<long long>(columns));
  }
  const Range range{view.at.offset, view.at.offset + view.extent()};
  const auto is_same = [&](const Range& it) { return it.begin == range.begin && it.end == range.end; };
  if (std::none_of(operands_.begin(), operands_.end(), is_same)) operands_.push_back(range);
  return {*this, view, Matrix::kNoLease};
}

// Small results go to the top, so that they do not split the room for large ones.
int64_t Call::find_room(int64_t bytes) const {
  const int64_t size = generation_.bytes[Space::WORK];
  const bool downwards = bytes < 4_KiB;
  for (int64_t begin = downwards ? size - bytes : 0; begin >= 0 && begin + bytes <= size;) {
    const auto taken = std::find_if(leases_.begin(), leases_.end(), [&](const Range& lease) {
      return lease.users > 0 && lease.begin < begin + bytes && begin < lease.end;
    });
    if (taken == leases_.end()) return begin;
    begin = downwards ? taken->begin - bytes : taken->end;
  }
  refuse("this many elements");
}

Matrix Call::result(DType type, int64_t rows, int64_t columns) {
  View view{{}, type, rows, columns};
  view.pitch = round_up(view.bytes(columns), kBlockBytes);
  const int64_t bytes = round_up(std::max<int64_t>(rows * view.pitch, 1), kRepeatBytes);
  view.at = raw_ref(Space::WORK, find_room(bytes));
  auto slot = std::find_if(leases_.begin(), leases_.end(), [](const Range& lease) { return lease.users == 0; });
  if (slot == leases_.end()) slot = leases_.emplace(slot);
  *slot = {view.at.offset, view.at.offset + bytes, 1};
  return {*this, view, static_cast<int>(slot - leases_.begin())};
}

void Call::barrier() const {
  if (!generation_.in_order_pipes.contains(Pipe::V)) shim::order_pipes(Pipe::V, Pipe::V);
}

std::optional<int64_t> Call::tmp_room() const {
  if (!tmp_.present()) {
    if (this_block().tpipe == nullptr) return std::nullopt;
    const shim::Arena& arena = shim::PipeState::current().arena(Space::UB);
    return std::max<int64_t>(int64_t{arena.end} - arena.next, 0);
  }
  // The size that a tensor claims is only the kernel's word.
  if (tmp_.at.buffer_end != 0) return std::max<int64_t>(tmp_.at.buffer_end - tmp_.at.offset, 0);
  if (tmp_.elements == 0) return std::nullopt;
  return tmp_.elements * bits_of(tmp_.type) / 8;
}

// Most functions of dav-3510 keep their values in registers, whatever their size functions ask for.
void Call::require_tmp(int64_t needed, int64_t documented) const {
  const std::optional<int64_t> room = on_registers() ? std::nullopt : tmp_room();
  if (!room || *room >= std::max(needed, documented)) return;
  const auto report = *room < needed ? shim::report_error : shim::warn;
  report(FindingKind::OutOfBounds,
         tmp_.present() ? "size the buffer with the function's Get...TmpSize on the host"
                        : "pass a sharedTmpBuffer, or leave that much of UB out of InitBuffer",
         "%s needs a temporary buffer of at least %lld bytes, but %s %lld", name_,
         static_cast<long long>(std::max(needed, documented)),
         tmp_.present() ? "sharedTmpBuffer has" : "the TPipe has left only", static_cast<long long>(*room));
}

void Call::require_tmp_apart(int64_t bytes) const {
  if (on_registers() || !tmp_.present()) return;
  const int64_t begin = tmp_.at.offset, end = begin + std::min(bytes, tmp_room().value_or(bytes));
  const auto meets = [&](const Range& operand) { return operand.begin < end && begin < operand.end; };
  if (end > begin && std::any_of(operands_.begin(), operands_.end(), meets))
    warn("give it a buffer of its own", "sharedTmpBuffer overlaps a source or dst");
}

void Call::overwrite_source(const View& src, std::initializer_list<View> results) const {
  if (src.rows == 0 || src.columns == 0) return;
  const int64_t bytes = std::min<int64_t>(src.bytes(src.columns), kBlockBytes);
  for (const View& dst : results) {
    if (dst.at.offset < src.at.offset + bytes && src.at.offset < dst.at.offset + dst.extent()) return;
  }
  barrier();
  issue(Clobber{src.at, static_cast<uint32_t>(bytes)});
}

void Call::overwrite_tmp(int64_t bytes) const {
  Ref at = tmp_.at;
  if (tmp_.present()) {
    bytes = std::min(bytes, ceil_div(tmp_.elements * bits_of(tmp_.type), 8));
  } else {
    if (on_registers() || this_block().tpipe == nullptr) return;
    const shim::Arena rest = shim::PipeState::current().lend_rest(Space::UB);
    at = raw_ref(Space::UB, rest.begin);
    bytes = std::min<int64_t>(bytes, rest.end - rest.begin);
  }
  // A buffer's size is only the kernel's word, and kernels pass an operand where they know that none is needed.
  for (const Range& operand : operands_) {
    if (operand.end > at.offset) bytes = std::min(bytes, operand.begin - at.offset);
  }
  if (at.buffer_end != 0) bytes = std::min(bytes, at.buffer_end - at.offset);
  if (bytes <= 0) return;
  barrier();
  issue(Clobber{at, static_cast<uint32_t>(bytes)});
}

void Call::finish(int64_t tmp_bytes) {
  if (tmp_bytes > 0) overwrite_tmp(tmp_bytes);
  barrier();
  if (on_registers()) return;
  constexpr Registers kAtPowerOn = power_on_registers();
  for (const Register which : {Register::MaskMode, Register::MaskLow, Register::MaskHigh}) {
    shim::set_register(which, kAtPowerOn[which]);
  }
}

}  // namespace ascemu::library
