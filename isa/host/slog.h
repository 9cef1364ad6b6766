#pragma once

#include <cstdint>

// The toolkit's own log, under the macros of the operator repositories. Its lines go where theirs do.

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 0x10

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_SECURITY, DLOG_TYPE_RUN };
// Modules, which are all logged alike.
enum { ASCENDCKERNEL = 70, OP = 63 };

extern "C" {
// 1 if lines of this level are shown.
int32_t CheckLogLevel(int32_t module, int32_t level);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
void DlogFlush();
int32_t AlogRecord(uint32_t module, uint32_t type, int32_t level, const char* format, ...);
}

#define dlog_debug(module, ...) DlogRecord(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) DlogRecord(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) DlogRecord(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) DlogRecord(module, DLOG_ERROR, __VA_ARGS__)
