#include "emu/op/tensor.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>

#include "emu/base/files.h"

namespace ascemu::op {
namespace {

constexpr int64_t kLargestTensorGib = 8;

bool is_packed(const ElementType& type) {
  return ge::GetSizeByDataType(type.code) > static_cast<int>(ge::kDataTypeSizeBitOffset);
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
  if (const ElementType* type = find_element_type(word)) {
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

void Tensor::save(const std::filesystem::path& file) const {
  if (!has_ending(file.native(), ".npy")) return replace_file(file, bytes);
  NpyArray array{type->npy, shape, bytes};
  if (is_packed(*type)) array = {{'u', 1}, {std::ssize(bytes)}, bytes};
  if (type->code == ge::DT_COMPLEX32) {
    array.type = component_of(array.type);
    array.shape.push_back(2);
  }
  write_npy(file, array);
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
    if (is_npy(*file_bytes_) || names_npy(source)) adopt(parse_npy(*file_bytes_));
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
  if (type == nullptr) type = find_element_type(array.type);
  if (type == nullptr) {
    refuse("{}: {} holds {}; say what to take it as, with {}:TYPE", label, source, name_of(array.type), source);
  }
}

Tensor TensorSource::make(const ElementType& type_if_unstated, uint64_t seed) const {
  Tensor tensor{type != nullptr ? type : &type_if_unstated, shape.value_or(Dims{})};
  if (range && source != "random") refuse("{}: only random takes a range", label);
  if (npy_type_) {
    fill_from_npy(tensor);
  } else if (file_bytes_) {
    if (!shape) tensor.shape = {std::ssize(*file_bytes_) * 8 / ge::GetSizeInBytes(8, tensor.type->code)};
    tensor.bytes = *file_bytes_;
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
  return tensor;
}

// NumPy itself has no bfloat16, float8 or complex32, so users also save their bits as another type.
void TensorSource::fill_from_npy(Tensor& tensor) const {
  const NpyType from = component_of(*npy_type_);
  const NpyType to = component_of(tensor.type->npy);
  const bool opaque_from = !is_number(from) || from.kind == 'V';
  const bool as_bits = from.bytes == to.bytes && (to.kind == 'V' ? is_integer(from) || opaque_from : !is_number(from));
  if (from == to || as_bits) {
    tensor.bytes = *file_bytes_;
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
  const NpyType part = component_of(tensor.type->npy);
  if (!is_number(part)) refuse("{}: {} must come from a file", label, tensor.type->name);
  if (!shape) tensor.shape = {std::ssize(numbers) * part.bytes / tensor.type->npy.bytes};
  const size_t count = tensor.size_in_bytes() / part.bytes;
  if (numbers.size() != 1 && numbers.size() != count) {
    refuse("{} has {} numbers, and {} takes {}", label, numbers.size(), tensor.summary(), count);
  }
  tensor.fill(0);
  for (size_t i = 0; i < count; ++i) {
    const Number number = numbers[i % numbers.size()];
    if (!store_number(part, number, &tensor.bytes[i * part.bytes])) {
      refuse("{}: {} cannot hold {}", label, tensor.type->name, static_cast<double>(number));
    }
  }
}

// The standard fixes what this engine gives, but not what its distributions make of that.
void TensorSource::fill_randomly(Tensor& tensor, uint64_t seed) const {
  const NpyType part = is_number(component_of(tensor.type->npy)) ? component_of(tensor.type->npy) : NpyType{'u', 1};
  std::pair<Number, Number> usual{-1, 1};
  if (is_integer(part)) usual = {part.kind == 'i' ? -100 : 0, part.kind == 'b' ? 1 : 100};
  const auto [low, high] = range.value_or(usual);
  if (uint64_t room = 0; !(low <= high) || !store_number(part, low, &room) || !store_number(part, high, &room)) {
    refuse("{}: {}..{} is not a range of {}", label, static_cast<double>(low), static_cast<double>(high),
           tensor.type->name);
  }
  std::vector<uint32_t> seeds(label.begin(), label.end());
  seeds.insert(seeds.end(), {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)});
  std::seed_seq sequence(seeds.begin(), seeds.end());
  std::mt19937_64 engine(sequence);
  const Number step = (high - low + (is_integer(part) ? 1 : 0)) * 0x1p-53L;
  tensor.fill(0);
  for (size_t at = 0; at < tensor.bytes.size(); at += part.bytes) {
    const Number offset = step * static_cast<int64_t>(engine() >> 11);
    store_number(part, low + (is_integer(part) ? static_cast<uint64_t>(offset) : offset), &tensor.bytes[at]);
  }
}

}  // namespace ascemu::op
