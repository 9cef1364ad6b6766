#pragma once

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <memory>

#include "isa/host/graph_types.h"

// Shapes and tensors as an operator's host code sees them.

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) {
    for (const int64_t dim : dims) AppendDim(dim);
  }

  bool operator==(const Shape& other) const {
    return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

  // 1 for a scalar, and kInvalidDimValue if it overflows.
  int64_t GetShapeSize() const;
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = std::min(rank, kMaxDimNum); }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  void SetDim(size_t axis, int64_t size);
  Shape& AppendDim(int64_t size);

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

class Stride : public Shape {
 public:
  using Shape::Shape;
  int64_t GetStride(size_t axis) const { return GetDim(axis); }
  void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
  Stride& AppendStride(int64_t stride) { return static_cast<Stride&>(AppendDim(stride)); }
};

template <class T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}
  T* GetMin() const { return min_; }
  T* GetMax() const { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

// Which axes of size 1 a format adds. Shapes are given whole here.
class ExpandDimsType {};

class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : origin_(format), storage_(format) {}
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*added*/)
      : origin_(origin), storage_(storage) {}
  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }

 private:
  ge::Format origin_;
  ge::Format storage_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc() = default;
  CompileTimeTensorDesc(ge::DataType type, ge::Format format) : type_(type), format_(format) {}
  CompileTimeTensorDesc(ge::DataType type, const StorageFormat& format) : type_(type), format_(format) {}

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  void SetOriginFormat(ge::Format format) { format_ = {format, GetStorageFormat(), {}}; }
  void SetStorageFormat(ge::Format format) { format_ = {GetOriginFormat(), format, {}}; }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
  static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm || place == kOnDeviceP2p; }
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
};

class TensorData {
 public:
  explicit TensorData(const void* address = nullptr, std::nullptr_t /*manager*/ = nullptr) : address_(address) {}
  void* GetAddr() const { return const_cast<void*>(address_); }

 private:
  const void* address_;
};

// Code takes a pointer to a shape for one to its tensor, so the shape comes first.
class TensorStart {
 protected:
  StorageShape shape_;
};

class Tensor : public TensorStart, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : Tensor(shape, format, kOnHost, type, nullptr) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement /*place*/, ge::DataType type,
         const void* data)
      : CompileTimeTensorDesc(type, format), data_(data) {
    shape_ = shape;
  }
  Tensor(const Shape& shape, const CompileTimeTensorDesc& description, const void* data);

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  void SetData(const TensorData& data) { data_ = data.GetAddr(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  TensorPlacement GetPlacement() const { return kOnHost; }

  // It answers for its TensorData too.
  const Tensor& GetTensorData() const { return *this; }
  void* GetAddr() const {
    was_read_ = true;
    return const_cast<void*>(data_);
  }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  bool was_read() const { return was_read_; }
#ifdef ASCEMU_TILING_TEST
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t elements, ge::DataType type, size_t& bytes) {
    bytes = sizeof(Tensor) + ge::GetSizeInBytes(elements, type);
    auto block = std::make_unique<uint8_t[]>(bytes);
    new (block.get()) Tensor({}, StorageFormat(), kOnHost, type, &block[sizeof(Tensor)]);
    return block;
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }
#endif

 private:
  const void* data_ = nullptr;
  mutable bool was_read_ = false;
};

// A list that belongs to an attribute.
class ContinuousVector {
 public:
  ContinuousVector() : ContinuousVector(nullptr, 0) {}
  ContinuousVector(const void* data, size_t size) : data_(data), size_(size) {}
#ifdef ASCEMU_TILING_TEST
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    auto bytes = std::make_unique<uint8_t[]>(sizeof(ContinuousVector) + capacity * sizeof(T));
    new (bytes.get()) ContinuousVector(&bytes[sizeof(ContinuousVector)], 0);
    return bytes;
  }
  void* MutableData() { return const_cast<void*>(data_); }
  void SetSize(size_t size) { size_ = size; }
#endif
  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  size_t size_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector : public ContinuousVector {
 public:
  const ContinuousVector* Get(size_t index) const {
    return index < GetSize() ? static_cast<const ContinuousVector*>(GetData()) + index : nullptr;
  }
};

}  // namespace gert
