#pragma once

#include "emu/data/compare.h"
#include "emu/op/numbers.h"

namespace ascemu::op {

// In any letter case.
bool has_ending(std::string_view name, std::string_view ending);

// The least and the greatest finite value of an element, or of each of its parts.
std::pair<Number, Number> limits_of(const ElementType& type);

using Dims = std::vector<int64_t>;

struct Tensor {
  const ElementType* type = nullptr;
  Dims shape;
  // Empty until something has written it, and once it is in GM.
  std::string bytes;

  // Of a reference: how near a result must be unless the user says, and the share of elements that may be further off.
  Tolerance tolerance;
  double outlier_share = 0;

  int64_t elements() const;
  // Refuses a tensor that is too large to run.
  int64_t size_in_bytes() const;
  // "float16[8,2048]".
  std::string summary() const;
  void fill(Number value);
  // As .npy if the name ends so, and otherwise the bare bytes.
  void save(const std::filesystem::path& file, std::string_view values) const;
};

// A tensor as the command line gives it: SOURCE[:TYPE][:SHAPE][:LOW..HIGH][:FORMAT], those after SOURCE in any order.
struct TensorText {
  // `label` names the argument in messages.
  TensorText(std::string label, const std::string& text);

  std::string label;
  std::string source;
  const ElementType* type = nullptr;
  std::optional<Dims> shape;
  std::optional<std::pair<Number, Number>> range;
  // Mixed into random values.
  std::vector<Number> special_values;
  std::optional<ge::Format> format;
  // What the tensor was before it was rearranged into its format.
  std::optional<Dims> origin_shape;
  std::optional<ge::Format> origin_format;
};

// One whose source is a file, a list of numbers, "random", "zeros" or "empty". A file is read at once, and an .npy
// file settles the type and the shape.
class TensorSource : public TensorText {
 public:
  TensorSource(std::string label, const std::string& text);

  // Hands over the bytes of a file, so it is called once.
  Tensor make(const ElementType& type_if_unstated, uint64_t seed);
  bool type_is_the_files() const { return type_is_the_files_; }

 private:
  void adopt(NpyArray array);
  void fill_from_npy(Tensor& tensor);
  void fill_randomly(Tensor& tensor, uint64_t seed) const;
  void fill_from_numbers(Tensor& tensor, const std::vector<Number>& numbers) const;

  std::optional<NpyType> npy_type_;
  bool type_is_the_files_ = false;
  std::optional<std::string> file_bytes_;
};

}  // namespace ascemu::op
