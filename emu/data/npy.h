#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascemu {

struct NpyType {
  // As NumPy has it: 'b', 'i', 'u', 'f', 'c', or 'V' for the types of ml_dtypes, such as bfloat16.
  char kind = 'u';
  uint32_t bytes = 1;

  bool operator==(const NpyType&) const = default;
};

// "float32", "bool", "void16".
std::string name_of(NpyType type);

struct NpyArray {
  NpyType type;
  // Empty for a 0-d array.
  std::vector<int64_t> shape;
  // Little-endian, in C order.
  std::string bytes;
};

bool is_npy(std::string_view file_bytes);

// Takes a numeric array of any format version, byte order and memory order. Throws std::runtime_error with the cause.
NpyArray parse_npy(std::string file);
std::string npy_header(NpyType type, const std::vector<int64_t>& shape);

// Their errors name the file. A file is written whole or not at all.
NpyArray read_npy(const std::filesystem::path& file);
void write_npy(const std::filesystem::path& file, NpyType type, const std::vector<int64_t>& shape,
               std::string_view bytes);
inline void write_npy(const std::filesystem::path& file, const NpyArray& array) {
  write_npy(file, array.type, array.shape, array.bytes);
}

}  // namespace ascemu
