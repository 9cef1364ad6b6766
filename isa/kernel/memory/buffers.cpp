#include "isa/kernel/memory/buffers.h"

#include <algorithm>
#include <cinttypes>

#include "isa/kernel/arrays.h"
#include "isa/model/chip/cube.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/origin.h"
#include "isa/model/insn/rules.h"

namespace ascemu::shim {
namespace {

// A TPipe on an AIC starts with these flags raised, for the Matmul library.
constexpr Route kCubeFlagRoute{Pipe::M, Pipe::MTE1};
constexpr int32_t kCubeFlagCount = 3;

// PopStackBuffer leaves room for one message to the AIC.
constexpr uint32_t kMessageBytes = 64;

int32_t cube_flag_count(CoreKind core) {
  return core == CoreKind::AIC && !this_block().chip->generation.unified() ? kCubeFlagCount : 0;
}

bool has_space(CoreKind core, Space space) { return space != Space::GM && core_table(core).spaces.contains(space); }

// Reserving too much does no harm on a card, until the excess is touched.
void check_fit(CoreKind core, Space space, uint64_t end, uint64_t limit, bool may_exceed = true) {
  if (end <= limit || !has_space(core, space)) return;
  const std::string message =
      format_text("the buffers need %" PRIu64 " bytes of %s, which is %" PRIu64 " more than the %" PRIu64 " it has",
                  end, name_of(space), end - limit, limit);
  constexpr const char* kFix = "use smaller tiles or fewer buffers";
  if (!may_exceed || end >= kLocalPointerLimit) fail(FindingKind::OutOfBounds, kFix, "%s", message.c_str());
  warn(FindingKind::OutOfBounds, kFix, "%s", message.c_str());
}

}  // namespace

void Buffer::mark(QueueOp op, DType type, bool refused) const {
  // An empty buffer begins where the next one does, so a marker could not tell them apart.
  if (present && (bytes > 0 || refused)) issue(QueueCall{{}, op, space, begin, type, refused});
}

void Buffer::mark_misused(QueueOp op, DType type) const {
  if (present && bytes > 0) issue(QueueCall{{}, op, space, begin, type, false, true});
}

void Buffer::await_free() {
  if (!free_pending) return;
  free_pending = false;
  if (mutex >= 0) return pass_mutex(free_route.to, true);
  wait_event_inline(core, free_route, free_id, SyncAuthor::Library);
  // A TBufPool may outlive its TPipe.
  auto* pipe = static_cast<PipeState*>(this_block().tpipe);
  if (pipe != nullptr && !keeps_ids) pipe->events().give_back(free_route, free_id);
}

void Buffer::pass_mutex(Pipe pipe, bool blocking) const {
  if (!core_table(core).pipes.contains(pipe)) return;
  const MutexCall call{pipe, static_cast<uint32_t>(mutex), blocking, SyncAuthor::Library};
  issue(GetMutex{call});
  issue(ReleaseMutex{call});
}

uint8_t take_mutex_id() {
  uint32_t& taken = this_block().taken_mutexes;
  const uint32_t id = __builtin_ctz(~taken);
  if (id >= kFreeMutexIds) {
    fail(FindingKind::FlagMisuse, "give ids back with ReleaseMutexID, or use fewer queue buffers: each has a mutex",
         "all %u mutex ids are in use", kFreeMutexIds);
  }
  taken |= 1U << id;
  return id;
}

void give_back_mutex_id(uint32_t id) {
  if (id < kFreeMutexIds) return static_cast<void>(this_block().taken_mutexes &= ~(1U << id));
  warn(FindingKind::FlagMisuse, "release the id that AllocMutexID returned",
       "mutex id %u is outside 0 to %u, so nothing is released", id, kFreeMutexIds - 1);
}

void define_buffer(CoreKind core, const DefineBuffer& buffer) {
  const uint64_t end = uint64_t{buffer.begin} + (buffer.end - buffer.begin);
  BlockState& block = this_block();
  const Generation& generation = block.chip->generation;
  check_fit(core, buffer.space, end,
            buffer.space == Space::FB ? cube_of(generation).fixpipe_buffer_reservable : generation.bytes[buffer.space]);
  block.buffer_in_ub_scratch |= buffer.space == Space::UB && buffer.owner != BufferOwner::Stack &&
                                buffer.begin <= generation.ub_scratch_offset && end > generation.ub_scratch_offset;
  if (has_space(core, buffer.space) && buffer.end > buffer.begin) issue(buffer);
}

Buffer* BufferTable::add(uint32_t count) {
  resize(size_ + count);
  return slot(size_ - count);
}

void BufferTable::resize(uint32_t size) {
  if (size > capacity_) {
    fail(FindingKind::QueueMisuse, "merge some TBufs; for a TBufPool, raise its second template argument",
         "this would be buffer %u of a TPipe or TBufPool that can hold %u", size, capacity_);
  }
  size_ = size;
}

void BufferTable::clear() {
  for (Buffer* buffer = slots_; buffer != slots_ + size_; ++buffer) {
    if (buffer->owner == BufferOwner::Queue) buffer->mark(QueueOp::Forget, DType::U8);
    buffer->await_free();
    if (buffer->mutex >= 0) give_back_mutex_id(buffer->mutex);
  }
  size_ = 0;
}

bool EventIds::exists(Route route) const { return route.from != route.to && has_route(core_table(core_), route); }

int8_t EventIds::peek(Route route) const {
  const uint32_t id = __builtin_ctz(~uint32_t{taken_[route.from][route.to]});
  if (id < kEventIds) return static_cast<int8_t>(id);
  if (exists(route)) issue(EventIdCall{{}, EventIdOp::Exhausted, route.from, route.to, kEventIds});
  return 0;
}

int8_t EventIds::reserve(Route route) {
  const int8_t id = take(route);
  reserved_[route.from][route.to] |= 1U << id;
  if (exists(route)) issue(EventIdCall{{}, EventIdOp::Reserve, route.from, route.to, id});
  return id;
}

void EventIds::release(Route route, int32_t id) {
  if (static_cast<uint32_t>(id) >= kEventIds) {
    if (!exists(route)) return;
    return warn(FindingKind::FlagMisuse, "release the id that AllocEventID returned",
                "event id %d of %s_%s is outside 0 to %u, so nothing is released", id, name_of(route.from),
                name_of(route.to), kEventIds - 1);
  }
  give_back(route, id);
  reserved_[route.from][route.to] &= ~(1U << id);
  if (exists(route)) issue(EventIdCall{{}, EventIdOp::Release, route.from, route.to, id});
}

void EventIds::release_all() {
  for (const Pipe from : kAll<Pipe>) {
    for (const Pipe to : kAll<Pipe>) {
      while (reserved_[from][to] != 0) release({from, to}, __builtin_ctz(reserved_[from][to]));
    }
  }
  taken_ = {};
}

PipeState& PipeState::current() {
  auto* pipe = static_cast<PipeState*>(this_block().tpipe);
  if (pipe == nullptr) {
    fail(FindingKind::QueueMisuse, "create a TPipe at the top of the kernel, so that it outlives its queues",
         "this call needs a TPipe, and none exists");
  }
  return *pipe;
}

void PipeState::open() {
  if (const auto* other = static_cast<PipeState*>(this_block().tpipe);
      other != nullptr && other != this && other->open_) {
    warn(FindingKind::QueueMisuse, "pass a pointer to the first TPipe, or call its Destroy() first",
         "a second TPipe begins while another is in use; both hand out the same memory and event ids");
  }
  this_block().tpipe = this;
  if (open_) return reset();
  open_ = true;
  forget_allocations();
  reserve_cube_flags();
  for (int32_t id = 0; id < cube_flag_count(core_); ++id) set_event(core_, kCubeFlagRoute, id, SyncAuthor::Library);
}

void PipeState::reset() {
  forget_allocations();
  reserve_cube_flags();
}

bool PipeState::close() {
  forget_allocations();
  if (!open_) return false;
  open_ = false;
  for (int32_t id = 0; id < cube_flag_count(core_); ++id) wait_event(core_, kCubeFlagRoute, id, SyncAuthor::Library);
  return true;
}

void PipeState::forget_allocations() {
  buffers_.clear();
  events_.release_all();
  forget_ub_pointers();
  this_block().buffer_in_ub_scratch = false;
  for (const Space space : kAll<Space>) arenas_[space] = {0, 0, this_block().chip->generation.bytes[space]};
  if (this_block().chip->generation.has_vector_registers) arenas_[Space::UB].next = arrays_end(Space::UB);
}

void PipeState::reserve_cube_flags() {
  for (int32_t id = 0; id < cube_flag_count(core_); ++id) events_.reserve(kCubeFlagRoute);
}

uint32_t PipeState::carve(Space space, uint64_t bytes) {
  Arena& arena = arenas_[space];
  // An excess over the whole memory is reported with the buffer that has it.
  if (arena.end != this_block().chip->generation.bytes[space] || arena.next + bytes >= kLocalPointerLimit)
    check_fit(core_, space, arena.next + bytes, arena.end);
  const uint32_t begin = arena.next;
  arena.next += bytes;
  return begin;
}

uint32_t PipeState::carve_from_top(uint64_t bytes, bool shared) {
  const BlockState& block = this_block();
  const uint64_t total = bytes * (shared ? 1 : block.sub_blocks);
  Arena& arena = arenas_[Space::L1];
  check_fit(core_, Space::L1, arena.next + total, arena.end, /*may_exceed=*/false);
  arena.end -= total;
  return arena.end + (shared ? 0 : block.sub_block * bytes);
}

Arena PipeState::lend_rest(Space space) const {
  Arena rest = arenas_[space];
  const Generation& generation = this_block().chip->generation;
  if (space == Space::UB && generation.has_vector_registers) rest.end = generation.usable_ub_bytes();
  rest.begin = rest.next = std::min(rest.next, rest.end);
  rest.end = std::max(rest.next, rest.end - std::min(rest.end, kMessageBytes));
  define_buffer(core_, {{}, space, rest.begin, rest.end, BufferOwner::Stack});
  return rest;
}

uint32_t share_pool(const Arena& shared, uint64_t bytes) {
  if (bytes > shared.end - shared.begin) {
    warn(FindingKind::OutOfBounds, "create the longer pool first, and let the shorter one share it",
         "this TBufPool has %" PRIu64 " bytes, and the one whose memory it shares only %u", bytes,
         shared.end - shared.begin);
  }
  return shared.begin;
}

uint32_t carve_from_pool(CoreKind core, Space space, Arena& pool, uint64_t bytes) {
  if (pool.next + bytes > pool.end && has_space(core, space)) {
    warn(FindingKind::OutOfBounds, "give the pool more bytes in InitBufPool",
         "the buffers need %" PRIu64 " bytes of a TBufPool that has %u", pool.next + bytes - pool.begin,
         pool.end - pool.begin);
  }
  const uint32_t begin = pool.next;
  pool.next += bytes;
  return begin;
}

}  // namespace ascemu::shim
