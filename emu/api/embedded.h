#pragma once

#include "emu/api/process/process.h"
#include "isa/host/embedding.h"

struct AscemuSystem {
  explicit AscemuSystem(const ascemu::RunOptions& options) : report(options.report), run(options, journal, false) {}

  std::string report;
  ascemu::Journal journal;
  ascemu::Run run;
};

inline ascemu::Run& run_of(AscemuSystem* system) { return system != nullptr ? system->run : ascemu::process::run(); }
