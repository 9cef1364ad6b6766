#pragma once

#include "isa/host/acl.h"
#include "isa/model/view.h"

// What the stand-in for torch_npu needs beyond acl. A failure is told as acl's are.

namespace ascemu::framework {

// Gives the address at which the host can reach a view of GM, unseen by the checks.
aclError find_view(const View& view, void*& bytes, std::vector<ViewBytes>& uninitialized);
// Tells the checks what the host has done there, as one piece of a stream's work.
aclError note_work(const char* name, const std::vector<ViewUse>& uses, aclrtStream stream);
// Within GM. Uninitialised bytes stay so.
aclError copy(const View& to, const View& from, aclrtStream stream);
// After the stream's work so far, with no wait.
aclError free_on(void* pointer, aclrtStream stream);

}  // namespace ascemu::framework
