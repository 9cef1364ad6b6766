#pragma once

#include <cxxopts.hpp>

#include "emu/analysis/player.h"
#include "emu/base/file_kind.h"
#include "ui/cli/commands.h"

// What the subcommands that read traces share.

namespace ascemu::cli {

// Adds --help and --memory-limit. The words that are no options are left in `unmatched()`.
cxxopts::ParseResult parse_trace_call(cxxopts::Options& options, Arguments arguments);
PlayOptions read_play_options(const cxxopts::ParseResult& parsed);

// The value of an option that names a file to write. Throws if that would replace a file of another kind.
std::string read_output_path(const cxxopts::ParseResult& parsed, const std::string& option, FileKind kind);

// Its errors name the file.
Trace open_trace(const std::string& path);

}  // namespace ascemu::cli
