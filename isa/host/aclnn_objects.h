#pragma once

#include <array>
#include <vector>

#include "isa/host/aclnn.h"
#include "isa/host/shape.h"

// What the handles of aclnn stand for, with the methods that hand-written wrappers call.

struct aclTensor {
  const gert::Shape& GetViewShape() const { return shape; }
  const gert::Shape& GetOriginalShape() const { return shape; }
  const gert::Shape& GetStorageShape() const { return storage_shape; }
  const std::vector<int64_t>& GetViewStrides() const { return strides; }
  int64_t GetViewOffset() const { return offset; }
  ge::DataType GetDataType() const { return type; }
  void SetDataType(ge::DataType other) { type = other; }
  ge::Format GetViewFormat() const { return format; }
  ge::Format GetOriginalFormat() const { return format; }
  ge::Format GetStorageFormat() const { return format; }
  int64_t Size() const { return shape.GetShapeSize(); }
  int64_t Numel() const { return Size(); }
  bool IsEmpty() const { return Size() == 0; }
  void* GetStorageAddr() const { return storage; }
  void* GetData() const { return static_cast<char*>(storage) + ge::GetSizeInBytes(offset, type); }

  // With the strides of C order.
  void reshape(const gert::Shape& dims);
  bool is_contiguous() const;

  gert::Shape shape;
  gert::Shape storage_shape;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  ge::DataType type = ge::DT_UNDEFINED;
  ge::Format format = ge::FORMAT_ND;
  void* storage = nullptr;
};

struct aclScalar {
  ge::DataType GetDataType() const { return type; }
  const void* GetData() const { return bytes.data(); }

  alignas(double) std::array<char, 2 * sizeof(double)> bytes{};
  ge::DataType type = ge::DT_UNDEFINED;
};

namespace ascemu::host {

template <class Element>
struct AclnnArray {
  uint64_t Size() const { return values.size(); }
  const Element* GetData() const { return values.data(); }
  Element operator[](uint64_t index) const { return values[index]; }

  std::vector<Element> values;
};

}  // namespace ascemu::host

struct aclIntArray : ascemu::host::AclnnArray<int64_t> {};
struct aclFloatArray : ascemu::host::AclnnArray<float> {};
struct aclBoolArray : ascemu::host::AclnnArray<bool> {};
struct aclTensorList : ascemu::host::AclnnArray<const aclTensor*> {};
struct aclScalarList : ascemu::host::AclnnArray<const aclScalar*> {};

struct aclOpExecutor {
  virtual ~aclOpExecutor() = default;
  // Follows a tensor whose storage has changed. Returns false if it was not given that one.
  virtual bool move(const aclTensor& tensor) = 0;

  bool repeatable = false;
};
