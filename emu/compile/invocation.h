#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/kernel/launch.h"
#include "isa/model/chip/chip.h"

namespace ascemu::compile {

using Words = std::vector<std::string>;

enum class Language : uint8_t {
  // An object file, a library or a linker flag.
  None,
  Asc,
  // Ascend C if it holds device code or a launch.
  Cxx,
  // Given with -x c++. Ascend C only if it holds a kernel or a launch.
  NamedCxx,
  // C++, whatever it holds.
  HostCxx,
  C,
};

struct Input {
  std::string word;
  Language language = Language::None;

  bool is_source() const { return language != Language::None; }
};

enum class Product : uint8_t { Executable, SharedLibrary, StaticLibrary, Object, Preprocessed, LaunchStubs, Nothing };

// A command line of the vendor's compiler.
struct Invocation {
  Product product = Product::Executable;
  std::filesystem::path output;
  // In their order, which matters to the linker.
  std::vector<Input> inputs;
  // For Clang, when compiling and when linking.
  Words flags;
  // Only for the host pass, and only for the device passes.
  Words host_flags;
  Words device_flags;
  // Null unless --npu-arch or --npu-soc names one.
  const Generation* generation = nullptr;
  bool auto_sync = true;
  // The vendor's older names of architectures, such as dav-c220-vec, also say which cores the code is for, and so the
  // type of a kernel that states none.
  std::optional<CoreKind> only_core;
  std::optional<KernelMetaType> kernel_type;
  // The product is a binary that a program registers and launches by name.
  bool device_only = false;
  // A trace of the program has its variables.
  bool variables = false;
  // Files may call one another's device functions.
  bool separate = false;
  // False if ascemu launches the kernel itself, so that the launches in its file never run.
  bool keeps_launches = true;
  // Where the user's headers are, and those named by -include.
  std::vector<std::filesystem::path> header_folders;
  Words forced_headers;
  // Folders under other names, in the format of Clang's -ivfsoverlay.
  std::string overlay;

  // A compile_commands.json to which the sources are added, or empty.
  std::filesystem::path editor_database;

  struct {
    bool wanted = false;
    std::filesystem::path file;
    std::string target;
  } depfile;

  const Generation& target() const { return generation != nullptr ? *generation : kChips[0].generation; }
};

// Throws std::invalid_argument, with a message for the user.
Invocation parse_invocation(std::span<const std::string> words);

// What --count-lines does.
void count_lines(Invocation& invocation);

// By the ending of the file's name.
Language language_of(const std::filesystem::path& file);

}  // namespace ascemu::compile
