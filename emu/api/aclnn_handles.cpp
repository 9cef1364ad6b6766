#include "emu/api/aclnn_handles.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "emu/api/current.h"

namespace ascemu::api {
namespace {

// Never destroyed, since a static destructor may still destroy a tensor.
struct Handles {
  std::mutex mutex;
  std::unordered_map<const void*, std::pair<std::shared_ptr<const void>, std::type_index>> live;
};

Handles& handles() {
  static auto& all = *new Handles;
  return all;
}

aclnnStatus not_a_handle() { return failure(ACLNN_ERR_PARAM_NULLPTR, "the handle is null, or has been destroyed"); }

template <class Object>
aclnnStatus destroy_handle(const Object* object) {
  if (object == nullptr) return OK;
  if (!is_live(object)) return not_a_handle();
  const std::lock_guard lock(handles().mutex);
  handles().live.erase(object);
  return OK;
}

template <class List>
aclnnStatus destroy_list(const List* list) {
  if (is_live(list)) {
    for (const auto* element : list->values) {
      if (is_live(element)) destroy_handle(element);
    }
  }
  return destroy_handle(list);
}

template <class Array, class Element>
Array* new_array(const Element* values, uint64_t size) {
  if (values == nullptr && size != 0) return nullptr;
  return new_handle(std::make_shared<Array>(Array{{std::vector<Element>(values, values + size)}}));
}

template <class Object, class Result, class Get>
aclnnStatus read_handle(const Object* object, Result* result, const Get& get) {
  if (!is_live(object) || result == nullptr) return not_a_handle();
  *result = static_cast<Result>(std::invoke(get, *object));
  return OK;
}

template <class Get>
aclnnStatus read_numbers(const aclTensor* tensor, int64_t** numbers, uint64_t* count, const Get& get) {
  if (count == nullptr) return not_a_handle();
  return read_handle(tensor, numbers, [&](const aclTensor& it) {
    const std::span<const int64_t> own = get(it);
    auto* copy = new int64_t[*count = own.size()];
    std::ranges::copy(own, copy);
    return copy;
  });
}

std::span<const int64_t> sizes_in(const gert::Shape& shape) { return {&shape[0], shape.GetDimNum()}; }

std::optional<gert::Shape> shape_from(const int64_t* sizes, uint64_t rank) {
  if (rank > gert::Shape::kMaxDimNum || (sizes == nullptr && rank != 0)) return std::nullopt;
  gert::Shape shape;
  for (const int64_t size : std::span(sizes, rank)) shape.AppendDim(size);
  return shape;
}

}  // namespace

void keep_handle(const std::shared_ptr<const void>& object, std::type_index type) {
  const std::lock_guard lock(handles().mutex);
  handles().live.try_emplace(object.get(), object, type);
}

bool is_handle(const void* object, std::type_index type) {
  const std::lock_guard lock(handles().mutex);
  const auto found = handles().live.find(object);
  return found != handles().live.end() && found->second.second == type;
}

}  // namespace ascemu::api

void aclTensor::reshape(const gert::Shape& dims) {
  shape = dims;
  strides.assign(dims.GetDimNum(), 1);
  for (size_t axis = strides.size(); axis-- > 1;) {
    // A tensor that overflows is refused for its size when it is used.
    __builtin_mul_overflow(strides[axis], dims[axis], &strides[axis - 1]);
  }
}

bool aclTensor::is_contiguous() const {
  aclTensor packed;
  packed.reshape(shape);
  for (size_t axis = 0; axis < strides.size() && !IsEmpty(); ++axis) {
    if (shape[axis] != 1 && strides[axis] != packed.strides[axis]) return false;
  }
  return true;
}

namespace ascemu::api {
extern "C" {

aclnnStatus aclnnInit(const char* /*config_path*/) {
  return call([](System& /*system*/) { return Status{}; });
}

aclnnStatus aclnnFinalize() { return OK; }

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storage_shape, uint64_t storage_rank,
                           void* storage) {
  const std::optional<gert::Shape> view = shape_from(shape, rank);
  if (!view) return nullptr;
  auto tensor = std::make_shared<aclTensor>();
  tensor->reshape(*view);
  if (strides != nullptr) tensor->strides.assign(strides, strides + rank);
  tensor->storage_shape = shape_from(storage_shape, storage_rank).value_or(*view);
  tensor->offset = offset;
  tensor->type = type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<ge::DataType>(type);
  tensor->format = format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format);
  tensor->storage = storage;
  return new_handle(tensor);
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  const size_t bytes = aclDataTypeSize(type);
  if (value == nullptr || bytes == 0) return nullptr;
  auto scalar = std::make_shared<aclScalar>();
  scalar->type = static_cast<ge::DataType>(type);
  std::memcpy(scalar->bytes.data(), value, bytes);
  return new_handle(scalar);
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size) { return new_array<aclIntArray>(values, size); }
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size) {
  return new_array<aclFloatArray>(values, size);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size) { return new_array<aclBoolArray>(values, size); }
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t size) {
  return new_array<aclTensorList>(tensors, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t size) {
  return new_array<aclScalarList>(scalars, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy_handle(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy_handle(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy_handle(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy_handle(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy_handle(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return destroy_list(list); }
aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return destroy_list(list); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
  return read_numbers(tensor, shape, rank, [](const aclTensor& it) { return sizes_in(it.shape); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
  return read_numbers(tensor, shape, rank, [](const aclTensor& it) { return sizes_in(it.storage_shape); });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return read_numbers(tensor, strides, rank, [](const aclTensor& it) { return std::span(it.strides); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return read_handle(tensor, offset, &aclTensor::offset);
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return read_handle(tensor, format, &aclTensor::format);
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  return read_handle(tensor, type, &aclTensor::type);
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** storage) {
  return read_handle(tensor, storage, &aclTensor::storage);
}
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return read_handle(array, size, &aclIntArray::Size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return read_handle(array, size, &aclFloatArray::Size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return read_handle(array, size, &aclBoolArray::Size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return read_handle(list, size, &aclTensorList::Size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return read_handle(list, size, &aclScalarList::Size);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* storage) {
  if (!is_live(tensor)) return not_a_handle();
  tensor->storage = storage;
  return OK;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (!is_live(executor)) return not_a_handle();
  executor->repeatable = true;
  return OK;
}

// The vendor's guide also calls it for one that its second phase has ended.
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return is_live(executor) ? destroy_handle(executor) : OK;
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* storage) {
  if (!is_live(executor) || aclSetRawTensorAddr(tensor, storage) != OK) return not_a_handle();
  return executor->move(*tensor) ? OK : failure(ACLNN_ERR_PARAM_INVALID, "the executor was not made for this tensor");
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* storage) {
  return aclSetTensorAddr(executor, index, tensor, storage);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* storage) {
  return aclSetTensorAddr(executor, index, tensor, storage);
}

}  // extern "C"
}  // namespace ascemu::api
