// The calls with which a host program writes and reads its files. A program that is linked with us finds these first.
//
// Linux raises no signal when a system call meets a guarded page or a device pointer. The call fails with EFAULT, which
// would leave a short file and no finding.

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/types.h>

#include <cerrno>
#include <utility>

#include "emu/api/process/bad_buffer.h"

namespace {

// Not RTLD_NEXT, which finds nothing if the library was loaded before this one.
template <class Function>
Function* original(const char* library, const char* symbol) {
  return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_LAZY), symbol));
}

template <class Call>
auto watching(const void* buffer, size_t bytes, const Call& call) {
  const int before = std::exchange(errno, 0);
  const auto result = call();
  const int error = errno;
  if (error == EFAULT) ascemu::process::explain_bad_buffer({static_cast<const std::byte*>(buffer), bytes});
  errno = error != 0 ? error : before;
  return result;
}

}  // namespace

// They have names of their own here, since the C library's headers may define theirs inline.
ssize_t watched_write(int file, const void* from, size_t bytes) asm("write");
ssize_t watched_read(int file, void* to, size_t bytes) asm("read");
size_t watched_fwrite(const void* from, size_t size, size_t count, void* file) asm("fwrite");
size_t watched_fread(void* to, size_t size, size_t count, void* file) asm("fread");
void* watched_ostream_write(void* stream, const void* from, ssize_t bytes) asm("_ZNSo5writeEPKcl");
void* watched_istream_read(void* stream, void* to, ssize_t bytes) asm("_ZNSi4readEPcl");

ssize_t watched_write(int file, const void* from, size_t bytes) {
  static auto* const call = original<decltype(watched_write)>(LIBC_SO, "write");
  return watching(from, bytes, [&] { return call(file, from, bytes); });
}

ssize_t watched_read(int file, void* to, size_t bytes) {
  static auto* const call = original<decltype(watched_read)>(LIBC_SO, "read");
  return watching(to, bytes, [&] { return call(file, to, bytes); });
}

size_t watched_fwrite(const void* from, size_t size, size_t count, void* file) {
  static auto* const call = original<decltype(watched_fwrite)>(LIBC_SO, "fwrite");
  return watching(from, size * count, [&] { return call(from, size, count, file); });
}

size_t watched_fread(void* to, size_t size, size_t count, void* file) {
  static auto* const call = original<decltype(watched_fread)>(LIBC_SO, "fread");
  return watching(to, size * count, [&] { return call(to, size, count, file); });
}

void* watched_ostream_write(void* stream, const void* from, ssize_t bytes) {
  static auto* const call = original<decltype(watched_ostream_write)>("libstdc++.so.6", "_ZNSo5writeEPKcl");
  return watching(from, bytes, [&] { return call(stream, from, bytes); });
}

void* watched_istream_read(void* stream, void* to, ssize_t bytes) {
  static auto* const call = original<decltype(watched_istream_read)>("libstdc++.so.6", "_ZNSi4readEPcl");
  return watching(to, bytes, [&] { return call(stream, to, bytes); });
}
