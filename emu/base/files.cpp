#include "emu/base/files.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>

namespace ascemu {
namespace {

using OpenFile = std::unique_ptr<FILE, int (*)(FILE*)>;

[[noreturn]] void throw_file_error(const char* action, const std::filesystem::path& file) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), action + file.string());
}

}  // namespace

std::string read_file(const std::filesystem::path& file) {
  const OpenFile stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  std::string bytes;
  std::error_code has_no_size;
  if (const uintmax_t size = std::filesystem::file_size(file, has_no_size); !has_no_size) bytes.reserve(size);
  char chunk[1 << 16];
  while (stream != nullptr && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    bytes.append(chunk, std::fread(chunk, 1, sizeof(chunk), stream.get()));
  }
  if (stream == nullptr || std::ferror(stream.get()) != 0) throw_file_error("cannot read ", file);
  return bytes;
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  const OpenFile stream(std::fopen(file.c_str(), "wbe"), std::fclose);
  if (stream == nullptr || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
      std::fflush(stream.get()) != 0) {
    throw_file_error("cannot write ", file);
  }
}

void replace_file(const std::filesystem::path& file, std::string_view bytes) {
  replace_file(file, [bytes](std::ostream& to) { to << bytes; });
}

void replace_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  const auto write_to = [&](const fs::path& path) {
    std::ofstream stream(path, std::ios::binary);
    if (stream) write(stream);
    if (!stream.flush()) throw_file_error("cannot write ", file);
  };
  // A device or a pipe cannot be replaced, and a link keeps pointing at its file.
  if (fs::exists(file) && !fs::is_regular_file(file)) return write_to(file);
  try {
    const fs::path target = fs::weakly_canonical(fs::absolute(file));
    const TemporaryFolder beside(target.parent_path());
    write_to(beside / "new");
    if (fs::exists(target)) fs::permissions(beside / "new", fs::status(target).permissions());
    fs::rename(beside / "new", target);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + file.string());
  }
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent) / "ascemu-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_file_error("cannot make a folder in ", parent);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ascemu
