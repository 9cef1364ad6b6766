#pragma once

// For a host that runs kernels and judges them itself, such as a test runner. See docs/embedding.md.

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// An emulated machine. In each call, null stands for the one that ASCEMU_OPTIONS sets up for the process.
typedef struct AscemuSystem AscemuSystem;

// Takes options as ASCEMU_OPTIONS does. Returns null if they are wrong, and aclGetRecentErrMsg says why.
AscemuSystem* ascemu_open(const char* options);
// This thread's launches and acl calls go to that machine from now on.
void ascemu_use(AscemuSystem* system);
// Writes its report and its trace, and frees it. Returns 0, 2 or 3, as `ascemu run` would.
int ascemu_close(AscemuSystem* system);

// How often it has met a finding that would fail a run.
int64_t ascemu_failures(AscemuSystem* system);
// Its launches and findings so far, as the JSON of --report. The text lasts until this thread asks again.
const char* ascemu_report(AscemuSystem* system);
// A JSON list of the findings that it has met since the last call, or null if there is none. It lasts as long.
const char* ascemu_take_findings(AscemuSystem* system);

// Ends the trace that the last call began, and begins one unless `file` is null. Returns 0 if all went well.
int ascemu_record(AscemuSystem* system, const char* file);

typedef struct AscemuPlace {
  const char* file;
  const char* function;
  uint32_t line;
} AscemuPlace;
// Gives the line of a script that the calling thread is at, or returns 0.
typedef int (*AscemuLocator)(AscemuPlace* place);
// Findings name that line for the host's calls, from now on. Null ends this.
void ascemu_locate_with(AscemuLocator locate);

#ifdef __cplusplus
}
#endif
