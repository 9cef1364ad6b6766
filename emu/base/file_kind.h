#pragma once

#include <filesystem>
#include <string_view>

#include "isa/model/enum.h"

// Whoever forgets the value of an output option gives it the next word, which is often a source file.

namespace ascemu {

// An export is a timeline, a pipe table or a profile. A binary is an object, a library or an executable. Text and data
// are whatever else is or is not readable.
ASCEMU_ENUM(FileKind, Trace, Report, Junit, Coverage, Export, Npy, Png, Binary, Preprocessed, Depfile, LaunchStubs,
            Source, Text, Data)

inline constexpr std::string_view kTraceMagic = "\211ATRACE\n";
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Throws std::invalid_argument if `file` holds something of another kind than what `option` is about to write there.
void check_replaceable(std::string_view option, const std::filesystem::path& file, FileKind kind);

}  // namespace ascemu
