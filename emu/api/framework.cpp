#include "isa/host/framework.h"

#include "emu/api/current.h"

namespace ascemu::framework {

aclError find_view(const View& view, void*& bytes, std::vector<ViewBytes>& uninitialized) {
  return api::call([&](System& system) { return system.find_view(view, bytes, uninitialized); });
}

aclError note_work(const char* name, const std::vector<ViewUse>& uses, aclrtStream stream) {
  return api::call([&](System& system) { return system.note_work(name, uses, api::id_of<StreamId>(stream)); });
}

aclError copy(const View& to, const View& from, aclrtStream stream) {
  return api::call([&](System& system) { return system.copy(to, from, api::id_of<StreamId>(stream)); });
}

aclError free_on(void* pointer, aclrtStream stream) {
  return api::call([&](System& system) { return system.free(pointer, api::id_of<StreamId>(stream)); });
}

}  // namespace ascemu::framework
