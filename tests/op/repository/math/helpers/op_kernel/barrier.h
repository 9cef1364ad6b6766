#pragma once

__aicore__ inline void barrier() { AscendC::PipeBarrier<PIPE_ALL>(); }

// The vendor's compiler allows the keyword without arguments.
template <class Queue, class Tensor>
__aicore__ inline void enqueue(Queue& queue, const Tensor& tensor) {
  queue.template EnQue(tensor);
}
