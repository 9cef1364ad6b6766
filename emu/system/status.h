#pragma once

#include <cstdint>
#include <string>

#include "isa/model/enum.h"

namespace ascemu {

// NoContext: the thread has no device. Fault and Hang: a launch failed, on vector cores alone or not.
ASCEMU_ENUM(Failure, None, BadArgument, BadAddress, BadHandle, NoContext, NoSuchDevice, OutOfMemory, Fault, VectorFault,
            Hang, VectorHang, Interrupted)

// How a call of a System ended.
struct [[nodiscard]] Status {
  Failure failure = Failure::None;
  std::string message;

  bool ok() const { return failure == Failure::None; }
};

// No number is used twice in a process, so a stale handle is always noticed.
enum class ContextId : uintptr_t { None };
enum class StreamId : uintptr_t { Default };
enum class EventId : uintptr_t { None };

}  // namespace ascemu
