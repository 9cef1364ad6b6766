#include <algorithm>

#include "isa/kernel/lower.h"
#include "isa/kernel/state.h"
#include "isa/library/elementwise.h"
#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

constexpr int64_t kPhiloxWords = 4;

template <class T>
void store_progression(const Ref& dst, const Operand& first, const Operand& step, int64_t count) {
  T value = shim::from_bits<T>(first.bits);
  for (int64_t i = 0; i < count; ++i) {
    shim::store(dst + shim::bytes_for<T>(i), value);
    value = static_cast<T>(value + shim::from_bits<T>(step.bits));
  }
}

struct WideProduct {
  Matrix high;
  Matrix low;
};

// Of unsigned words, from their 16-bit halves.
WideProduct multiply_wide(const Matrix& x, uint32_t factor) {
  const auto times = [](const Matrix& a, uint32_t b) { return apply(LaneOp::Muls, a, b); };
  const Matrix low = x & 0xffff, high = x >> 16;
  const Matrix middle = times(high, factor & 0xffff) + (times(low, factor & 0xffff) >> 16);
  const Matrix other_middle = times(low, factor >> 16) + (middle & 0xffff);
  return {times(high, factor >> 16) + (middle >> 16) + (other_middle >> 16), times(x, factor)};
}

// The four words of each counter `steps` after the given one.
std::vector<Matrix> advance_counter(const uint32_t* counter, Matrix steps) {
  std::vector<Matrix> words;
  for (int64_t i = 0; i < kPhiloxWords; ++i) {
    const Matrix start = filled(steps.call(), DType::I32, counter[i], 1, steps.columns);
    words.push_back(start + steps);
    steps = ((start & steps) | ((start | steps) & ~words.back())) >> 31;
  }
  return words;
}

// Philox-4x32, by Salmon, Moraes, Dror and Shaw.
void philox_rounds(std::vector<Matrix>& words, const PhiloxCall& given) {
  constexpr uint32_t kFactors[] = {0xd2511f53, 0xcd9e8d57}, kKeySteps[] = {0x9e3779b9, 0xbb67ae85};
  for (uint32_t round = 0; round < given.rounds; ++round) {
    const auto key = [&](int half) {
      return filled(words[0].call(), DType::I32, given.key[half] + round * kKeySteps[half], 1, words[0].columns);
    };
    const WideProduct first = multiply_wide(words[0], kFactors[0]), second = multiply_wide(words[2], kFactors[1]);
    words = {second.high ^ words[1] ^ key(0), second.low, first.high ^ words[3] ^ key(1), first.low};
  }
}

}  // namespace

void arange(const Operand& dst, const Operand& first, const Operand& step, int64_t count) {
  Call call("Arange", {});
  call.accept(dst, {DType::I16, DType::I32, DType::F16, DType::F32}, DType::I64);
  // The vendor's function makes up to a block of values on the scalar unit alone, so kernels let these start anywhere.
  if (!call.on_registers() && dst.at.offset % kBlockBytes != 0 && count * bytes_of(dst.type) <= kBlockBytes) {
    const auto make = dst.type == DType::F32   ? store_progression<float>
                      : dst.type == DType::F16 ? store_progression<half>
                      : dst.type == DType::I32 ? store_progression<uint32_t>
                                               : store_progression<uint16_t>;
    make(dst.at, first, step, count);
    return shim::order_pipes(Pipe::S, Pipe::V);
  }
  const Matrix all = call.tensor(dst, count);
  // It always begins on the scalar unit, and kernels order it as a scalar store.
  if (!call.on_registers()) shim::order_pipes(Pipe::S, Pipe::V);
  const DType type = is_float(dst.type) ? DType::F32 : dst.type == DType::I64 ? DType::I64 : DType::I32;
  for_each_piece(count, kUpTo31Values, [&](const Tile& tile) {
    const auto scalar = [&](const Operand& it) {
      return convert(filled(call, it.type, it.bits, 1, tile.columns), type);
    };
    store(all[tile], convert(counting(call, tile.column, tile.columns), type) * scalar(step) + scalar(first));
  });
  call.finish(0);
  if (!call.on_registers()) shim::order_pipes(Pipe::V, Pipe::S);
}

void philox_random(const PhiloxCall& given) {
  Call call("PhiloxRandom", {});
  call.accept(given.dst, {}, {DType::U32, DType::I32, DType::F32});
  call.require(given.rows <= 1 || (given.columns | given.stride) % kPhiloxWords == 0,
               "column and stride must be multiples of 4");
  const Matrix dst = call.tensor(given.dst, int64_t{given.rows} * given.columns);
  for_each_piece(dst.columns, kUpTo15Values, [&](const Tile& tile) {
    Matrix row = counting(call, tile.column / kPhiloxWords, ceil_div(tile.columns, kPhiloxWords));
    const Matrix column = convert(split_off(row, ceil_div(given.columns, kPhiloxWords)), DType::I32);
    std::vector<Matrix> words = advance_counter(
        given.counter, apply(LaneOp::Muls, convert(row, DType::I32), given.stride / kPhiloxWords) + column);
    philox_rounds(words, given);

    const Matrix planes = call.result(DType::I32, kPhiloxWords, column.columns);
    for (int64_t i = 0; i < kPhiloxWords; ++i) store(planes.row(i), words[i]);
    Matrix group = counting(call, 0, tile.columns);
    const Matrix plane = split_off(group, kPhiloxWords);
    const Matrix bits = take(planes.flat(), plane * static_cast<float>(planes.stride()) + group);
    store(dst[tile], dst.type == DType::F32 ? to_float(bits & 0x7fffff) * 0x1p-23F : bits.as(dst.type));
  });
  call.finish(0);
}

}  // namespace ascemu::library
