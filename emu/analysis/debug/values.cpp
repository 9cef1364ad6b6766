#include "emu/analysis/debug/values.h"

#include <fmt/core.h>
#include <strings.h>

#include <bit>
#include <cmath>

#include "emu/data/npy.h"
#include "emu/execute/convert.h"
#include "isa/model/elements.h"
#include "isa/model/insn/cube/fractals.h"

namespace ascemu::debug {
namespace {

bool has_sign(DType type) { return kSignedTypes.contains(type) || type == DType::I4; }

}  // namespace

Value Value::read(const std::byte* first, DType type, int64_t index) {
  return {type, element_bits(type, first, index)};
}

Value Value::part(int which) const {
  return read(reinterpret_cast<const std::byte*>(&bits), part_type_of(type), which);
}

double Value::number() const {
  if (is_float(type)) return float_from_bits(type, bits);
  if (type == DType::F64) return std::bit_cast<double>(bits);
  if (kComplexTypes.contains(type)) return std::hypot(part(0).number(), part(1).number());
  return has_sign(type) ? static_cast<double>(sign_extended(bits, bits_of(type))) : static_cast<double>(bits);
}

std::string Value::text() const {
  if (kComplexTypes.contains(type)) {
    const std::string imaginary = part(1).text();
    return part(0).text() + (imaginary.starts_with('-') ? "" : "+") + imaginary + "i";
  }
  if (is_whole(type)) return has_sign(type) ? std::to_string(sign_extended(bits, bits_of(type))) : std::to_string(bits);
  const double exact = number();
  if (std::isnan(exact)) return "NaN";
  if (std::isinf(exact)) return exact < 0 ? "-Inf" : "Inf";
  constexpr double kLargestPlain = 1e7;
  if (exact == std::trunc(exact) && std::abs(exact) < kLargestPlain) return fmt::format("{:.0f}", exact);
  if (type == DType::F64) return fmt::format("{}", exact);
  if (type == DType::F32) return fmt::format("{}", static_cast<float>(exact));
  // Narrower types have no more than five digits.
  const bool rounds_back = type == DType::F16 || type == DType::BF16;
  for (int digits = 1; rounds_back && digits <= 5; ++digits) {
    const double shorter = std::strtod(fmt::format("{:.{}g}", exact, digits).c_str(), nullptr);
    if (round_to_float(type, shorter) == bits) return fmt::format("{:g}", shorter);
  }
  return fmt::format("{:g}", exact);
}

std::string Value::hex() const { return fmt::format("{:0{}x}", bits, bits_of(type) / 4); }

std::optional<DType> parse_type(std::string_view name) {
  const std::string wanted(name);
  const auto is = [&wanted](const std::string& spelling) { return strcasecmp(wanted.c_str(), spelling.c_str()) == 0; };
  for (const DType type : kAll<DType>) {
    const std::string spelling = spelling_of(type);
    if (is(name_of(type)) || is(spelling) || is(spelling.substr(0, spelling.rfind("_t"))) ||
        is(name_of(npy_type_of(type)))) {
      return type;
    }
  }
  return std::nullopt;
}

int64_t Matrix::line() const { return place.memory.space == Space::L0C ? kStripColumns : line_elements(type); }

int64_t Matrix::rows() const {
  if (stated_rows != 0) return stated_rows;
  if (layout == Layout::ND) return ceil_div(elements(), columns);
  const int64_t tall = layout == Layout::Zn ? line() : kFractalRows;
  const int64_t wide = layout == Layout::Zn ? kFractalRows : line();
  return std::max<int64_t>(elements() / (round_up(columns, wide) * tall), 1) * tall;
}

std::optional<int64_t> Matrix::index_at(int64_t row, int64_t column) const {
  const int64_t c0 = line();
  int64_t index = row * columns + column;
  switch (layout) {
    case Layout::ND: break;
    case Layout::Nz: index = (column / c0 * round_up(rows(), kFractalRows) + row) * c0 + column % c0; break;
    case Layout::Zn: index = (row / c0 * round_up(columns, kFractalRows) + column) * c0 + row % c0; break;
    case Layout::Zz:
      index = ((row / kFractalRows * ceil_div(columns, c0) + column / c0) * kFractalRows + row % kFractalRows) * c0 +
              column % c0;
      break;
  }
  return index < elements() ? std::optional(index) : std::nullopt;
}

std::optional<Matrix::Cell> Matrix::cell_of(int64_t index) const {
  const int64_t c0 = line();
  const int64_t lines = index / c0;
  Cell cell{index / columns, index % columns};
  if (layout == Layout::Nz) {
    const int64_t height = round_up(rows(), kFractalRows);
    cell = {lines % height, lines / height * c0 + index % c0};
  } else if (layout == Layout::Zn) {
    const int64_t width = round_up(columns, kFractalRows);
    cell = {lines / width * c0 + index % c0, lines % width};
  } else if (layout == Layout::Zz) {
    const int64_t across = ceil_div(columns, c0);
    const int64_t fractal = lines / kFractalRows;
    cell = {fractal / across * kFractalRows + lines % kFractalRows, fractal % across * c0 + index % c0};
  }
  const bool inside = index >= 0 && index < elements() && cell.row < rows() && cell.column < columns;
  return inside ? std::optional(cell) : std::nullopt;
}

Place Matrix::place_of(int64_t index) const {
  const int64_t begin = place.bytes.begin + index * bits_of(type) / 8;
  return {place.memory, {begin, begin + bytes_of(type)}};
}

}  // namespace ascemu::debug
