#include "isa/kernel/memory/queue_state.h"

#include <algorithm>

#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {

bool QueueState::present() const {
  return kind_.space != Space::GM && core_table(kind_.core).spaces.contains(kind_.space);
}

void QueueState::require_buffers() const {
  if (count_ > 0 || !present()) return;
  fail(FindingKind::QueueMisuse, "call InitBuffer on it first", "this %s has no buffer",
       kind_.owner == BufferOwner::Queue ? "queue" : "TBuf");
}

// Returns only where the queue is meant for the other kind of core, and nothing will touch its tensors.
Buffer* QueueState::refuse(QueueOp op, DType type, const Buffer* culprit) const {
  require_buffers();
  (culprit != nullptr ? *culprit : first_).mark(op, type, true);
  return nullptr;
}

const Buffer& QueueState::first() const {
  require_buffers();
  return first_;
}

void QueueState::attach(Buffer* buffers, uint32_t count) {
  *this = QueueState(kind_);
  buffers_ = buffers;
  count_ = count;
}

void QueueState::place(uint32_t index, uint32_t begin, uint32_t bytes) {
  if (index >= count_) {
    fail(FindingKind::QueueMisuse, "give InitStartBufHandle the number of buffers first",
         "there is no buffer %u in a queue of %u", index, count_);
  }
  Buffer& buffer = buffers_[index];
  buffer = {begin, round_up(bytes, kBlockBytes), -1, kind_.space, kind_.core, kind_.owner};
  buffer.present = present();
  buffer.route = kind_.route;
  if (kind_.owner != BufferOwner::Queue) buffer.state = BufferState::Allocated;
  if (index == 0) first_ = buffer;
  define_buffer(
      kind_.core,
      {{}, kind_.space, begin, begin + buffer.bytes, kind_.owner, first_.begin, kind_.route.from, kind_.route.to});
  if (kind_.uses_mutexes && buffer.present)
    return static_cast<void>(buffer.mutex = static_cast<int8_t>(take_mutex_id()));
  if (kind_.owner != BufferOwner::Queue || kind_.depth > 0 || !buffer.present) return;

  EventIds& events = PipeState::current().events();
  buffer.keeps_ids = buffer.free_pending = true;
  buffer.free_route = kind_.route.back();
  buffer.ready_id = events.reserve(kind_.route);
  buffer.free_id = events.reserve(buffer.free_route);
  set_event(kind_.core, buffer.free_route, buffer.free_id, SyncAuthor::Library);
}

void QueueState::lay_out(Buffer* buffers, uint32_t count, uint32_t begin, uint32_t bytes_each) {
  attach(buffers, count);
  for (uint32_t i = 0; i < count; ++i) place(i, begin + i * bytes_each, bytes_each);
}

bool QueueState::has_free_buffer() const {
  return std::any_of(buffers_, buffers_ + count_, [](const Buffer& one) { return one.state == BufferState::Free; });
}

Buffer* QueueState::allocate(DType type) {
  const bool next_is_free = count_ != 0 && buffers_[cursor_].state == BufferState::Free;
  if (!next_is_free && !has_free_buffer()) return refuse(QueueOp::AllocTensor, type);
  Buffer* buffer = nullptr;
  do {
    buffer = buffers_ + cursor_;
    cursor_ = cursor_ + 1 == count_ ? 0 : cursor_ + 1;
  } while (buffer->state != BufferState::Free);

  buffer->state = BufferState::Allocated;
  buffer->mark(QueueOp::AllocTensor, type);
  if (buffer->mutex >= 0) buffer->free_route.to = kind_.route.from;
  // In a loop of queues, the one that freed the buffer may have signalled another pipe than our producer.
  const Route relay{buffer->free_route.from, kind_.route.from};
  const bool needs_relay = buffer->free_pending && buffer->free_route.to != relay.to && relay.from != relay.to;
  buffer->await_free();
  if (needs_relay) {
    set_event(kind_.core, relay, kPrivateEventId, SyncAuthor::Library);
    wait_event(kind_.core, relay, kPrivateEventId, SyncAuthor::Library);
  }
  return buffer;
}

void QueueState::enqueue(Buffer* buffer, DType type, Route route) {
  const bool full = kind_.depth > 0 && enqueued_ >= kind_.depth;
  if (buffer == nullptr) return void(refuse(QueueOp::EnQue, type));
  if (buffer->state == BufferState::Enqueued) return void(refuse(QueueOp::EnQue, type, buffer));

  buffer->state = BufferState::Enqueued;
  full ? buffer->mark_misused(QueueOp::EnQue, type) : buffer->mark(QueueOp::EnQue, type);
  if (kind_.depth > 0) {
    (enqueued_++ == 0 ? oldest_ : newest_->next_in_queue) = buffer;
    newest_ = buffer;
  }
  if (!buffer->present) return;
  if (buffer->mutex >= 0) return buffer->pass_mutex(route.from, false);
  if (!buffer->keeps_ids) buffer->ready_id = PipeState::current().events().take(route);
  set_event_inline(kind_.core, route, buffer->ready_id, SyncAuthor::Library);
}

Buffer* QueueState::dequeue(DType type, Route route) {
  if (enqueued_ == 0) return refuse(QueueOp::DeQue, type);
  Buffer* buffer = oldest_;
  oldest_ = buffer->next_in_queue;
  --enqueued_;

  // A tensor that was freed while it was still in the queue stays free.
  if (buffer->state == BufferState::Enqueued) buffer->state = BufferState::Dequeued;
  buffer->mark(QueueOp::DeQue, type);
  if (buffer->mutex >= 0) {
    buffer->pass_mutex(route.to, true);
  } else if (buffer->present) {
    wait_event_inline(kind_.core, route, buffer->ready_id, SyncAuthor::Library);
    PipeState::current().events().give_back(route, buffer->ready_id);
  }
  return buffer;
}

void QueueState::dequeue_in_place(Buffer* buffer, DType type) {
  if (buffer == nullptr || buffer->state != BufferState::Enqueued) return void(refuse(QueueOp::DeQue, type));
  buffer->state = BufferState::Dequeued;
  buffer->mark(QueueOp::DeQue, type);
  if (buffer->mutex >= 0) return buffer->pass_mutex(kind_.route.to, true);
  if (buffer->present) wait_event(kind_.core, kind_.route, buffer->ready_id, SyncAuthor::Library);
}

void QueueState::release(Buffer* buffer, DType type) {
  if (buffer == nullptr) {
    require_buffers();
    if (!present()) return;
    return report_error(FindingKind::QueueMisuse, "free only what AllocTensor or DeQue returned",
                        "FreeTensor of a tensor that no queue has handed out");
  }
  if (buffer->state == BufferState::Free) {
    buffer->mark_misused(QueueOp::FreeTensor, type);
    if (buffer->mutex >= 0) buffer->pass_mutex(kind_.route.to, false);
    return;
  }
  // The buffer's own queue would wait for a flag that this one never raises.
  const bool foreign = buffer->owner == BufferOwner::Queue && !(buffer->route == kind_.route) && !kind_.loops;

  buffer->state = BufferState::Free;
  foreign ? buffer->mark_misused(QueueOp::FreeTensor, type) : buffer->mark(QueueOp::FreeTensor, type);
  if (!buffer->present || !(kind_.signals_free || buffer->keeps_ids)) return;
  buffer->free_pending = true;
  buffer->free_route = kind_.route.back();
  if (buffer->mutex >= 0) return buffer->pass_mutex(kind_.route.to, false);
  if (!buffer->keeps_ids) buffer->free_id = PipeState::current().events().take(buffer->free_route);
  set_event_inline(kind_.core, buffer->free_route, buffer->free_id, SyncAuthor::Library);
}

void QueueState::await_all_free() {
  for (uint32_t i = 0; i < count_; ++i) buffers_[i].await_free();
}

}  // namespace ascemu::shim
