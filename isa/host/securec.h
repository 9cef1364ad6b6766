#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

// The bounds-checked C functions that host code takes from the vendor's c_sec library.

#define EOK 0
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

typedef int errno_t;

#ifdef __cplusplus
extern "C" {
#endif

errno_t memset_s(void* to, size_t capacity, int value, size_t bytes);
errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes);
errno_t memmove_s(void* to, size_t capacity, const void* from, size_t bytes);
errno_t strcpy_s(char* to, size_t capacity, const char* from);
errno_t strncpy_s(char* to, size_t capacity, const char* from, size_t most);
errno_t strcat_s(char* to, size_t capacity, const char* from);
// These give the length, or -1 if the text was cut short.
int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list values);
int snprintf_s(char* to, size_t capacity, size_t most, const char* format, ...);
int sprintf_s(char* to, size_t capacity, const char* format, ...);

#ifdef __cplusplus
}
#endif
