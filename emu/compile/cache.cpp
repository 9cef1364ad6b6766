#include "emu/compile/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>

#include "emu/base/files.h"

namespace ascemu::compile {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kCacheLimitBytes = uintmax_t{1} << 30;

fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "ascemu"}, {"HOME", ".cache/ascemu"}}) {
    const char* root = std::getenv(variable);
    if (root != nullptr && root[0] == '/') return fs::path(root) / below;
  }
  throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
}

// A cache that fails only costs time.
template <class Action>
auto if_cache_works(const Action& action) -> decltype(action()) {
  try {
    return action();
  } catch (const std::system_error&) {
    return decltype(action())();
  }
}

std::string packed(const Words& words) {
  std::string bytes;
  for (const std::string& word : words) bytes += fmt::format("{}:{}", word.size(), word);
  return bytes;
}

Words unpacked(const std::string& bytes) {
  Words words;
  std::istringstream stream(bytes);
  for (size_t size = 0; stream >> size && stream.get() == ':' && size <= bytes.size();) {
    stream.read(words.emplace_back(size, '\0').data(), static_cast<std::streamsize>(size));
  }
  return words;
}

// The files of one build share most of their headers. Any write moves a file's change time, which cannot be set.
std::string digest_of_file(const std::string& file) {
  static std::mutex mutex;
  static std::map<std::string, std::string> known;
  struct stat status = {};
  const bool is_settled = stat(file.c_str(), &status) == 0 && status.st_ctim.tv_sec + 2 < std::time(nullptr);
  if (!is_settled) return digest({file, read_file(file)});
  const std::lock_guard lock(mutex);
  std::string& found =
      known[fmt::format("{} {} {} {}", file, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec)];
  if (found.empty()) found = digest({file, read_file(file)});
  return found;
}

// Covers the entry itself too, so a damaged one is a miss.
std::string seal_of(const CompiledFile& file) {
  Words parts = {file.object, file.warnings};
  for (const std::string& dependency : file.dependencies) parts.push_back(digest_of_file(dependency));
  return digest(parts);
}

void mark_used(const fs::path& entry) {
  std::error_code read_only;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), read_only);
}

void evict_least_recently_used(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.file_size() != 0) entries.emplace_back(entry.last_write_time(), entry.path());
  }
  std::sort(entries.rbegin(), entries.rend());
  uintmax_t bytes = 0;
  for (const auto& [used, entry] : entries) {
    bytes += fs::file_size(entry);
    if (bytes > kCacheLimitBytes) fs::remove(entry);
  }
}

template <class Publish>
void add_entry(const std::string& key, const Publish& publish) {
  const fs::path folder = cache_folder();
  fs::create_directories(folder);
  const TemporaryFolder staging(folder);
  publish(staging / key, folder / key);
  // One new entry in sixteen pays for a look at all the others.
  if (key.starts_with('0')) evict_least_recently_used(folder);
}

}  // namespace

std::string digest(const Words& words) {
  const std::string bytes = packed(words);
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::optional<CompiledFile> find_compiled(const std::string& key) {
  return if_cache_works([&]() -> std::optional<CompiledFile> {
    const fs::path entry = cache_folder() / key;
    const Words fields = unpacked(read_file(entry));
    if (fields.size() != 4) return std::nullopt;
    CompiledFile file{fields[0], fields[1], unpacked(fields[2])};
    if (seal_of(file) != fields[3]) return std::nullopt;
    mark_used(entry);
    return file;
  });
}

void keep_compiled(const std::string& key, const CompiledFile& file, fs::file_time_type started) {
  if_cache_works([&] {
    const std::string seal = seal_of(file);
    const auto edited = [started](const std::string& dependency) { return fs::last_write_time(dependency) >= started; };
    if (std::any_of(file.dependencies.begin(), file.dependencies.end(), edited)) return;
    add_entry(key, [&](const fs::path& staged, const fs::path& entry) {
      write_file(staged, packed({file.object, file.warnings, packed(file.dependencies), seal}));
      fs::rename(staged, entry);
    });
  });
}

std::optional<fs::path> find_file(const std::string& key) {
  return if_cache_works([&]() -> std::optional<fs::path> {
    fs::path entry = cache_folder() / key;
    if (fs::file_size(entry) == 0) return std::nullopt;
    mark_used(entry);
    return entry;
  });
}

void keep_file(const std::string& key, const fs::path& file) {
  if_cache_works([&] {
    add_entry(key, [&](const fs::path& staged, const fs::path& entry) {
      fs::copy_file(file, staged);
      // Unlike a rename, this never replaces a program that is running and still has to read its own lines.
      fs::create_hard_link(staged, entry);
    });
  });
}

// Each key has one byte of one empty file. The system drops the lock when its holder dies.
EntryLock::EntryLock(const std::string& key) {
  if_cache_works([&] {
    fs::create_directories(cache_folder());
    file_ = open((cache_folder() / "locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock byte = {.l_type = F_WRLCK, .l_start = std::stoll(key.substr(0, 15), nullptr, 16), .l_len = 1};
    if (file_ >= 0) fcntl(file_, F_OFD_SETLKW, &byte);
  });
}

EntryLock::~EntryLock() {
  if (file_ >= 0) close(file_);
}

}  // namespace ascemu::compile
