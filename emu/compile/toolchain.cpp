#include "emu/compile/toolchain.h"

#include <dlfcn.h>
#include <fmt/core.h>

namespace ascemu::compile {

const Toolchain& toolchain() {
  static const Toolchain found = [] {
    Dl_info library;
    dladdr(dlsym(RTLD_DEFAULT, "ascemu_pack"), &library);
    const std::filesystem::path prefix = std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
    const std::filesystem::path driver = prefix / "bin/ascemu";
    const std::filesystem::path plugin = prefix / "lib/libascemu_plugin.so";
    return Toolchain{.clang = ASCEMU_CLANG,
                     .builtins = ASCEMU_BUILTINS,
                     .plugin = plugin,
                     .library = prefix / "lib/libascemu.so",
                     .headers = prefix / "include/ascemu",
                     .toolkit = prefix / "lib/ascemu/toolkit",
                     .stamp = stamp_of(ASCEMU_CLANG) + stamp_of(plugin) + stamp_of(driver)};
  }();
  return found;
}

std::string stamp_of(const std::filesystem::path& file) {
  return fmt::format("{} {} {}\n", file.string(), std::filesystem::file_size(file),
                     std::filesystem::last_write_time(file).time_since_epoch().count());
}

}  // namespace ascemu::compile
