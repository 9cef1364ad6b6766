#include "isa/host/securec.h"

#include <algorithm>
#include <cerrno>

errno_t memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (to == nullptr) return EINVAL;
  memset(to, value, std::min(bytes, capacity));
  return bytes <= capacity && capacity != 0 ? EOK : ERANGE;
}

errno_t memmove_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (bytes > capacity || capacity == 0) return ERANGE;
  memmove(to, from, bytes);
  return EOK;
}

errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) {
  return memmove_s(to, capacity, from, bytes);
}

errno_t strncpy_s(char* to, size_t capacity, const char* from, size_t most) {
  if (to == nullptr || from == nullptr) return EINVAL;
  const size_t length = strnlen(from, most);
  if (length >= capacity) return ERANGE;
  memmove(to, from, length);
  to[length] = '\0';
  return EOK;
}

errno_t strcpy_s(char* to, size_t capacity, const char* from) { return strncpy_s(to, capacity, from, capacity); }

errno_t strcat_s(char* to, size_t capacity, const char* from) {
  if (to == nullptr) return EINVAL;
  const size_t length = strnlen(to, capacity);
  return strcpy_s(to + length, capacity - length, from);
}

int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list values) {
  if (to == nullptr || capacity == 0) return -1;
  const size_t room = std::min(capacity - 1, most);
  const int length = vsnprintf(to, room + 1, format, values);
  return static_cast<size_t>(length) <= room ? length : -1;
}

int snprintf_s(char* to, size_t capacity, size_t most, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, capacity, most, format, values);
  va_end(values);
  return length;
}

int sprintf_s(char* to, size_t capacity, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, capacity, capacity, format, values);
  va_end(values);
  return length;
}
