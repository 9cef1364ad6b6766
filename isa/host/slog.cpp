#include "isa/host/slog.h"

#include <cstdarg>
#include <cstdio>

#include "isa/host/helpers/log.h"

namespace {

void write_log_line(int32_t level, const char* format, va_list values) {
  if (CheckLogLevel(OP, level) == 0) return;
  std::vfprintf(stderr, format, values);
  std::fputc('\n', stderr);
}

}  // namespace

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  const int32_t known = level >= DLOG_DEBUG && level <= DLOG_ERROR ? level : DLOG_INFO;
  return static_cast<int32_t>(ascemu::host::logs(static_cast<ascemu::host::LogLevel>(known)));
}

int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) { return CheckLogLevel(OP, level); }

void DlogRecord(int32_t /*module*/, int32_t level, const char* format, ...) {
  va_list values;
  va_start(values, format);
  write_log_line(level, format, values);
  va_end(values);
}

void DlogFlush() { std::fflush(stderr); }

int32_t AlogRecord(uint32_t /*module*/, uint32_t /*type*/, int32_t level, const char* format, ...) {
  va_list values;
  va_start(values, format);
  write_log_line(level, format, values);
  va_end(values);
  return 0;
}
