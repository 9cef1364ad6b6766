#include "emu/op/tensor.h"

#include <strings.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <random>
#include <span>

#include "emu/base/files.h"
#include "emu/execute/convert.h"

namespace ascemu::op {
namespace {

constexpr int64_t kLargestTensorGib = 8;

bool is_packed(const ElementType& type) {
  return ge::GetSizeByDataType(type.code) > static_cast<int>(ge::kDataTypeSizeBitOffset);
}

// Bits come eight to a byte, and are given as those bytes.
size_t parts_in(const Tensor& tensor) {
  const int64_t bytes = tensor.size_in_bytes();
  return tensor.type->code == ge::DT_UINT1 ? bytes : tensor.elements() * tensor.type->parts();
}

// Into bytes that were zero or hold other parts. Returns false if an integer type cannot hold the value.
bool store_part(Tensor& tensor, size_t index, Number value) {
  const DType type = tensor.type->part;
  if (bits_of(type) >= 8 && !kSmallFloats.contains(type)) {
    const NpyType part = tensor.type->code == ge::DT_UINT1 ? NpyType{'u', 1} : component_of(tensor.type->npy);
    return store_number(part, value, &tensor.bytes[index * part.bytes]);
  }
  if (type == DType::I4 && (value != std::trunc(value) || value < -8 || value > 7)) return false;
  const uint32_t bits = type == DType::I4 ? static_cast<int>(value) : round_to_float(type, static_cast<double>(value));
  const uint32_t shift = index * bits_of(type) % 8;
  const uint32_t mask = ((1U << bits_of(type)) - 1) << shift;
  char& byte = tensor.bytes[index * bits_of(type) / 8];
  byte = static_cast<char>((byte & ~mask) | (bits << shift & mask));
  return true;
}

// Rounding to odd leaves a later rounding to fewer bits as it would be from the double.
float rounded_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const uint32_t toward_zero = std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value) ? 1 : 0);
  return std::bit_cast<float>(toward_zero | (nearest != value ? 1 : 0));
}

// The same for many values that the type can hold.
void store_parts(Tensor& tensor, size_t first, std::span<const Number> values) {
  const DType type = tensor.type->part;
  const size_t bytes = bits_of(type) / 8;
  char* to = &tensor.bytes[first * bytes];
  if (type == DType::F16 || type == DType::BF16) {
    std::vector<float> floats(values.size());
    std::ranges::transform(values, floats.begin(), [](Number it) { return rounded_to_odd(static_cast<double>(it)); });
    narrow(type, floats.data(), to, floats.size());
  } else if (is_whole(type) && bytes != 0 && type != DType::U64) {
    for (size_t i = 0; i < values.size(); ++i) {
      const auto bits = static_cast<int64_t>(values[i]);
      std::memcpy(to + i * bytes, &bits, bytes);
    }
  } else {
    for (size_t i = 0; i < values.size(); ++i) store_part(tensor, first + i, values[i]);
  }
}

// "8x2048", "8,2048" or "scalar".
std::optional<Dims> parse_dims(const std::string& text) {
  if (text == "scalar") return Dims{};
  Dims dims;
  for (const std::string& word : split(text, "x,[]() ")) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), dims.emplace_back());
    if (error != std::errc{} || *end != '\0' || dims.back() < 0) return std::nullopt;
  }
  return dims.empty() ? std::nullopt : std::optional(dims);
}

// Returns false if the word is none of the parts that may follow a source.
bool take_part(const std::string& word, TensorText& text) {
  const size_t dots = word.find("..");
  const std::string after_sign = word.substr(word.find('=') + 1);
  if (word.starts_with("with=") && parse_numbers(after_sign)) {
    text.special_values = *parse_numbers(after_sign);
  } else if (word.starts_with("origin=") && parse_dims(after_sign)) {
    text.origin_shape = parse_dims(after_sign);
  } else if (word.starts_with("origin=")) {
    text.origin_format = ge::TypeUtils::SerialStringToFormat(after_sign);
    return text.origin_format != ge::FORMAT_RESERVED;
  } else if (const ElementType* type = find_element_type(word)) {
    text.type = type;
  } else if (std::optional<Dims> shape = parse_dims(word)) {
    text.shape = std::move(shape);
  } else if (const ge::Format format = ge::TypeUtils::SerialStringToFormat(word); format != ge::FORMAT_RESERVED) {
    text.format = format;
  } else if (dots != word.npos && parse_number(word.substr(0, dots)) && parse_number(word.substr(dots + 2))) {
    text.range = {*parse_number(word.substr(0, dots)), *parse_number(word.substr(dots + 2))};
  } else {
    return false;
  }
  return true;
}

bool names_npy(const std::string& file) { return has_ending(file, ".npy") || has_ending(file, ".npz"); }

}  // namespace

bool has_ending(std::string_view name, std::string_view ending) {
  return name.size() >= ending.size() && strncasecmp(name.end() - ending.size(), ending.data(), ending.size()) == 0;
}

std::pair<Number, Number> limits_of(const ElementType& type) {
  const DType part = type.part;
  if (type.code == ge::DT_BOOL) return {0, 1};
  if (is_whole(part)) {
    const Number span = std::ldexp(1.0L, static_cast<int>(bits_of(part)));
    return kUnsignedTypes.contains(part) ? std::pair(0.0L, span - 1) : std::pair(-span / 2, span / 2 - 1);
  }
  const Number most = part == DType::F64 ? std::numeric_limits<double>::max()
                      : part == DType::F32
                          ? std::numeric_limits<float>::max()
                          : float_from_bits(part, round_to_float(part, INFINITY, Rounding::Rint, true));
  return {part == DType::F8E8M0 ? 0 : -most, most};
}

int64_t Tensor::elements() const {
  if (std::ranges::count(shape, 0) > 0) return 0;
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (ge::MulOverflow(count, size, count)) return INT64_MAX;
  }
  return count;
}

int64_t Tensor::size_in_bytes() const {
  const int64_t size = ge::GetSizeInBytes(elements(), type->code);
  if (size < 0 || size > kLargestTensorGib << 30) {
    refuse("{} is larger than the {} GiB that a tensor may have", summary(), kLargestTensorGib);
  }
  return size;
}

std::string Tensor::summary() const { return fmt::format("{}[{}]", type->name, fmt::join(shape, ",")); }

void Tensor::fill(Number value) {
  bytes.assign(size_in_bytes(), '\0');
  if (value == 0 || !is_number(type->npy)) return;
  for (size_t at = 0; at < bytes.size(); at += type->npy.bytes) store_number(type->npy, value, &bytes[at]);
}

void Tensor::save(const std::filesystem::path& file, std::string_view values) const {
  if (!has_ending(file.native(), ".npy")) return replace_file(file, values);
  if (is_packed(*type)) return write_npy(file, {'u', 1}, {std::ssize(values)}, values);
  if (type->code != ge::DT_COMPLEX32) return write_npy(file, type->npy, shape, values);
  Dims pairs = shape;
  pairs.push_back(2);
  write_npy(file, component_of(type->npy), pairs, values);
}

TensorText::TensorText(std::string label, const std::string& text) : label(std::move(label)), source(text) {
  std::error_code unreadable;
  for (size_t colon = 0; !std::filesystem::exists(source, unreadable) && (colon = source.rfind(':')) != source.npos;) {
    const std::string word = source.substr(colon + 1);
    if (!take_part(word, *this)) {
      // The colon is part of a folder's name.
      if (word.find('/') != word.npos) break;
      refuse("{}: '{}' is not a type such as float16, a shape such as 8x2048, a range such as -1..1, or a format",
             this->label, word);
    }
    source.resize(colon);
  }
}

TensorSource::TensorSource(std::string label, const std::string& text) : TensorText(std::move(label), text) {
  if (source == "random" || source == "zeros" || source == "empty") return;
  if (source.empty()) refuse("{} needs a file, numbers, random or zeros", this->label);
  if (parse_numbers(source)) return;
  try {
    file_bytes_ = read_file(source);
    if (is_npy(*file_bytes_) || names_npy(source)) adopt(parse_npy(std::move(*file_bytes_)));
  } catch (const std::system_error& error) {
    refuse("{}: {}", this->label, error.what());
  } catch (const std::runtime_error& error) {
    refuse("{}: cannot load {}: {}", this->label, source, error.what());
  }
}

void TensorSource::adopt(NpyArray array) {
  npy_type_ = array.type;
  file_bytes_ = std::move(array.bytes);
  if (!shape) shape = std::move(array.shape);
  type_is_the_files_ = type == nullptr;
  if (type == nullptr) type = find_element_type(array.type);
  if (type == nullptr) {
    refuse("{}: {} holds {}; say what to take it as, with {}:TYPE", label, source, name_of(array.type), source);
  }
}

Tensor TensorSource::make(const ElementType& type_if_unstated, uint64_t seed) {
  Tensor tensor{type != nullptr ? type : &type_if_unstated, shape.value_or(Dims{})};
  if ((range || !special_values.empty()) && source != "random") refuse("{}: only random takes a range", label);
  if (npy_type_) {
    fill_from_npy(tensor);
  } else if (file_bytes_) {
    if (!shape) tensor.shape = {std::ssize(*file_bytes_) * 8 / ge::GetSizeInBytes(8, tensor.type->code)};
    tensor.bytes = std::move(*file_bytes_);
  } else if (const auto numbers = parse_numbers(source)) {
    fill_from_numbers(tensor, *numbers);
  } else if (!shape) {
    refuse("{}: {} needs a shape, as in {}:{}:8x2048", label, source, source, tensor.type->name);
  } else if (source == "random") {
    fill_randomly(tensor, seed);
  } else if (source == "zeros") {
    tensor.fill(0);
  }
  if (file_bytes_ && std::ssize(tensor.bytes) != tensor.size_in_bytes()) {
    refuse("{}: {} has {} bytes of data, and {} takes {}", label, source, tensor.bytes.size(), tensor.summary(),
           tensor.size_in_bytes());
  }
  file_bytes_.reset();
  return tensor;
}

// NumPy itself has no bfloat16, float8 or complex32, so users also save their bits as another type.
void TensorSource::fill_from_npy(Tensor& tensor) {
  const NpyType from = component_of(*npy_type_);
  const NpyType to = component_of(tensor.type->npy);
  const bool opaque_from = !is_number(from) || from.kind == 'V';
  const bool as_bits = from.bytes == to.bytes && (to.kind == 'V' ? is_integer(from) || opaque_from : !is_number(from));
  if (from == to || as_bits) {
    tensor.bytes = std::move(*file_bytes_);
    return;
  }
  if (!is_number(from) || !is_number(to)) {
    refuse("{}: {} holds {}, which cannot become {}", label, source, name_of(*npy_type_), tensor.type->name);
  }
  const size_t count = file_bytes_->size() / from.bytes;
  tensor.bytes.resize(count * to.bytes);
  for (size_t i = 0; i < count; ++i) {
    const char* element = &(*file_bytes_)[i * from.bytes];
    if (!store_number(to, load_number(from, element), &tensor.bytes[i * to.bytes])) {
      refuse("{}: element {} of {} is {}, which {} cannot hold", label, i, source, element_text(from, element),
             tensor.type->name);
    }
  }
}

void TensorSource::fill_from_numbers(Tensor& tensor, const std::vector<Number>& numbers) const {
  if (!shape) tensor.shape = {std::ssize(numbers) / tensor.type->parts()};
  const size_t count = parts_in(tensor);
  if (numbers.size() != 1 && numbers.size() != count) {
    refuse("{} has {} numbers, and {} takes {}", label, numbers.size(), tensor.summary(), count);
  }
  tensor.fill(0);
  for (size_t i = 0; i < count; ++i) {
    const Number number = numbers[i % numbers.size()];
    if (!store_part(tensor, i, number)) {
      refuse("{}: {} cannot hold {}", label, tensor.type->name, static_cast<double>(number));
    }
  }
}

// The standard fixes what this engine gives, but not what its distributions make of that.
void TensorSource::fill_randomly(Tensor& tensor, uint64_t seed) const {
  const bool whole = is_whole(tensor.type->part);
  const auto [least, most] = limits_of(*tensor.type);
  const Number reach = whole ? 100 : 1;
  const auto [low, high] = range.value_or(std::pair(std::max(least, -reach), std::min(most, reach)));
  tensor.fill(0);
  Tensor room{tensor.type, {1}, std::string(sizeof(Number), '\0')};
  if (!(low <= high) || !store_part(room, 0, low) || !store_part(room, 0, high)) {
    refuse("{}: {}..{} is not a range of {}", label, static_cast<double>(low), static_cast<double>(high),
           tensor.type->name);
  }
  std::vector<uint32_t> seeds(label.begin(), label.end());
  seeds.insert(seeds.end(), {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)});
  std::seed_seq sequence(seeds.begin(), seeds.end());
  std::mt19937_64 engine(sequence);
  const Number step = (high - low + (whole ? 1 : 0)) * 0x1p-53L;
  const size_t count = parts_in(tensor);
  std::vector<Number> batch;
  for (size_t first = 0; first < count; first += batch.size()) {
    batch.resize(std::min<size_t>(count - first, 1024));
    for (Number& value : batch) {
      const Number offset = step * static_cast<int64_t>(engine() >> 11);
      value = low + (whole ? static_cast<uint64_t>(offset) : offset);
    }
    store_parts(tensor, first, batch);
  }
  // Few enough that most rows of a reduction stay ordinary.
  const size_t specials = count == 0 ? 0 : special_values.size() * std::min<size_t>(count / 64 + 1, 16);
  for (size_t i = 0; i < specials; ++i) {
    const Number value = special_values[i % special_values.size()];
    if (!store_part(tensor, engine() % count, value)) {
      refuse("{}: {} cannot hold {}", label, tensor.type->name, static_cast<double>(value));
    }
  }
}

}  // namespace ascemu::op
