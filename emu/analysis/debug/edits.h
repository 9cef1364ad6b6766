#pragma once

#include <filesystem>

#include "emu/trace/trace.h"

namespace ascemu::debug {

// Whether a file on disk has the text that a trace holds under that name.
bool is_as_recorded(const Trace& trace, const std::string& name, const std::filesystem::path& file);

}  // namespace ascemu::debug
