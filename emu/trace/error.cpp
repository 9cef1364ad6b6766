#include "emu/trace/error.h"

#include "emu/report/present.h"

namespace ascemu {

void refuse_corrupt(std::string_view cause) { throw TraceError("the trace is corrupt: " + printable(cause)); }

void refuse_newer(std::string_view unknown) {
  constexpr size_t kMostShown = 200;
  throw TraceError("the trace needs a newer ascemu: this one does not know " +
                   printable(unknown.substr(0, kMostShown)));
}

}  // namespace ascemu
