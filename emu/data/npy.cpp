#include "emu/data/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <ostream>
#include <stdexcept>

#include "emu/base/file_kind.h"
#include "emu/base/files.h"

namespace ascemu {
namespace {

constexpr size_t kNpyDataAlignment = 64;

// The header is a Python dictionary. Returns the text from the key's value on.
std::string_view header_value(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  const size_t start = header.find_first_not_of(": \t", colon);
  if (start == std::string_view::npos) throw std::runtime_error(fmt::format("its header has no '{}'", key));
  return header.substr(start);
}

// "<f4"
std::string_view type_descriptor(std::string_view header) {
  const std::string_view value = header_value(header, "descr");
  const size_t end = value.find(value[0], 1);
  if ((value[0] != '\'' && value[0] != '"') || end == std::string_view::npos) {
    throw std::runtime_error("it holds records, not numbers");
  }
  return value.substr(1, end - 1);
}

NpyType parse_npy_type(std::string_view descriptor) {
  const std::string_view code = descriptor.substr(std::min(descriptor.find_first_not_of("<>|="), descriptor.size()));
  NpyType type{code.empty() ? '?' : code[0], 0};
  const bool numeric = std::string_view("biufcV").find(type.kind) != std::string_view::npos &&
                       std::from_chars(code.data() + 1, code.end(), type.bytes).ptr == code.end() && type.bytes > 0;
  if (!numeric) throw std::runtime_error(fmt::format("its type '{}' is not numeric", descriptor));
  return type;
}

std::vector<int64_t> parse_npy_shape(std::string_view header) {
  std::string_view text = header_value(header, "shape");
  if (text[0] != '(' || text.find(')') == std::string_view::npos) throw std::runtime_error("its shape is not a tuple");
  std::vector<int64_t> shape;
  // Python 2 wrote long integers as 3L.
  while ((text = text.substr(text.find_first_not_of("(L, ")))[0] != ')') {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    if (error != std::errc{} || shape.back() < 0) throw std::runtime_error("its shape is not a tuple of sizes");
    text.remove_prefix(end - text.data());
  }
  return shape;
}

void swap_byte_order(NpyArray& array) {
  const ptrdiff_t word = array.type.kind == 'c' ? std::max(array.type.bytes / 2, 1U) : array.type.bytes;
  for (auto at = array.bytes.begin(); array.bytes.end() - at >= word; at += word) std::reverse(at, at + word);
}

std::string to_c_order(const NpyArray& fortran) {
  const size_t rank = fortran.shape.size();
  const size_t item = fortran.type.bytes;
  std::vector<size_t> strides(rank, item);
  for (size_t axis = 1; axis < rank; ++axis) strides[axis] = strides[axis - 1] * fortran.shape[axis - 1];
  std::string ordered(fortran.bytes.size(), '\0');
  std::vector<int64_t> index(rank);
  size_t from = 0;
  for (size_t to = 0; to < ordered.size(); to += item) {
    std::memcpy(&ordered[to], &fortran.bytes[from], item);
    for (size_t axis = rank; axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < fortran.shape[axis]) break;
      from -= strides[axis] * index[axis];
      index[axis] = 0;
    }
  }
  return ordered;
}

}  // namespace

std::string name_of(NpyType type) {
  const uint64_t bits = uint64_t{type.bytes} * 8;
  switch (type.kind) {
    case 'b': return "bool";
    case 'i': return fmt::format("int{}", bits);
    case 'u': return fmt::format("uint{}", bits);
    case 'f': return fmt::format("float{}", bits);
    case 'c': return fmt::format("complex{}", bits);
    default: return fmt::format("void{}", bits);
  }
}

bool is_npy(std::string_view file_bytes) { return file_bytes.starts_with(kNpyMagic); }

NpyArray parse_npy(std::string file) {
  std::string_view file_bytes = file;
  if (file_bytes.starts_with("PK")) throw std::runtime_error("it is an .npz archive; save one array with numpy.save");
  if (!is_npy(file_bytes)) throw std::runtime_error("it does not start as an .npy file does");
  const auto take = [&](size_t count) {
    if (file_bytes.size() < count) throw std::runtime_error("it ends inside its header");
    const std::string_view taken = file_bytes.substr(0, count);
    file_bytes.remove_prefix(count);
    return taken;
  };
  const int version = static_cast<uint8_t>(take(kNpyMagic.size() + 2)[kNpyMagic.size()]);
  if (version < 1 || version > 3) throw std::runtime_error(fmt::format("its format version {} is unknown", version));
  const std::string_view length = take(version == 1 ? 2 : 4);
  uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, length.data(), length.size());
  const std::string_view header = take(header_bytes);

  const std::string_view descriptor = type_descriptor(header);
  NpyArray array{parse_npy_type(descriptor), parse_npy_shape(header), {}};
  uint64_t bytes = std::ranges::count(array.shape, 0) > 0 ? 0 : array.type.bytes;
  bool overflow = false;
  for (const int64_t size : array.shape) overflow |= __builtin_mul_overflow(bytes, size, &bytes);
  if (overflow || bytes != file_bytes.size()) {
    throw std::runtime_error(fmt::format("it has {} bytes of data, and {}[{}] takes {}", file_bytes.size(),
                                         name_of(array.type), fmt::join(array.shape, ","),
                                         overflow ? "more than any file holds" : std::to_string(bytes)));
  }
  const bool is_big_endian = descriptor[0] == '>';
  const bool is_fortran = header_value(header, "fortran_order").starts_with("True");
  array.bytes = std::move(file.erase(0, file.size() - bytes));
  if (is_big_endian) swap_byte_order(array);
  if (is_fortran) array.bytes = to_c_order(array);
  return array;
}

std::string npy_header(NpyType type, const std::vector<int64_t>& shape) {
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.bytes == 1 ? '|' : '<',
                  type.kind, type.bytes, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const size_t used = kNpyMagic.size() + 4 + header.size() + 1;
  header.append((kNpyDataAlignment - used % kNpyDataAlignment) % kNpyDataAlignment, ' ').push_back('\n');
  std::string file(kNpyMagic);
  file += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  return file + header;
}

NpyArray read_npy(const std::filesystem::path& file) {
  std::string bytes = read_file(file);
  try {
    return parse_npy(std::move(bytes));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot load {}: {}", file.string(), error.what()));
  }
}

void write_npy(const std::filesystem::path& file, NpyType type, const std::vector<int64_t>& shape,
               std::string_view bytes) {
  replace_file(file, [&](std::ostream& to) { to << npy_header(type, shape) << bytes; });
}

}  // namespace ascemu
