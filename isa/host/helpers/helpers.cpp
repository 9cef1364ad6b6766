#include <cstdarg>
#include <cstdio>

#include "isa/host/helpers/shape_util.h"
#include "isa/host/helpers/tiling_base.h"
#include "isa/host/helpers/tiling_base_util.h"

namespace ascemu::host {

bool logs(LogLevel level) {
  const char* least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  return level >= LogLevel::Warning || (least != nullptr && *least != '\0' && static_cast<int>(level) >= *least - '0');
}

void log(LogLevel level, const char* file, int line, const char* format, ...) {
  constexpr const char* kLevels[] = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "%s:%d: %s: ", file, line, kLevels[static_cast<int>(level)]);
  va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
  std::fputc('\n', stderr);
}

void log_invalid(const char* file, int line, const char* property, const char* lead, const LogText& name,
                 const LogText& found, const LogText& reason) {
  log(LogLevel::Error, file, line, "invalid %s of %s: %s; %s%s", property, name.text.c_str(), found.text.c_str(), lead,
      reason.text.c_str());
}

}  // namespace ascemu::host

namespace Ops::Base {
namespace {

template <class... Values>
bool refuse_shapes(const char* format, Values... values) {
  std::fprintf(stderr, format, values...);
  return false;
}

bool has_registers(fe::PlatFormInfos* platform) {
  return platform_ascendc::PlatformAscendC(platform).GetCurNpuArch() == NpuArch::DAV_3510;
}

}  // namespace

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string ToString(ge::Format format) { return ge::GetFormatName(format); }

std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis > 0 ? ", " : "") + std::to_string(shape[axis]);
  return "[" + text + "]";
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return "[" + text + "]";
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetDimNum(rank);
  std::fill_n(&shape[0], shape.GetDimNum(), ge::UNKNOWN_DIM);
}

bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  return BroadcastShape({a, b}, result);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  gert::Shape joint;
  for (const gert::Shape* shape : shapes) {
    if (shape == nullptr) return false;
    while (joint.GetDimNum() < shape->GetDimNum()) joint.AppendDim(1);
  }
  for (const gert::Shape* shape : shapes) {
    for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
      const int64_t size = (*shape)[axis];
      int64_t& joint_size = joint[joint.GetDimNum() - shape->GetDimNum() + axis];
      if (joint_size == 1) joint_size = size;
      if (size != 1 && size != joint_size) {
        return refuse_shapes("ascemu: error: the shapes %s do not broadcast\n", ToString(shapes).c_str());
      }
    }
  }
  *result = joint;
  return true;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes(inputs);
  for (size_t i = 0; i < inputs; ++i) shapes[i] = context->GetInputShape(i);
  gert::Shape* output = context->GetOutputShape(0);
  return output != nullptr && BroadcastShape(shapes, output) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  gert::Shape axes;
  if (!GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
  const bool* keep = context->GetAttrs()->GetBool(0);
  return reduce_shape(*context->GetInputShape(0), {&axes[0], &axes[0] + axes.GetDimNum()}, keep != nullptr && *keep,
                      *context->GetOutputShape(0));
}

ge::graphStatus reduce_shape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep,
                             gert::Shape& result) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  std::set<int64_t> reduced;
  for (const int64_t axis : axes) {
    if (!CheckAxisBounds(rank, axis)) {
      refuse_shapes("ascemu: error: the shape %s has no axis %" PRId64 "\n", ToString(shape).c_str(), axis);
      return ge::GRAPH_FAILED;
    }
    reduced.insert(axis < 0 ? axis + rank : axis);
  }
  gert::Shape left;
  for (int64_t axis = 0; axis < rank; ++axis) {
    if (keep || reduced.count(axis) == 0) left.AppendDim(reduced.count(axis) != 0 ? 1 : shape[axis]);
  }
  result = left;
  return ge::GRAPH_SUCCESS;
}

bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& shape) {
  const gert::Tensor* tensor = context->GetInputTensor(input);
  switch (tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED) {
    case ge::DT_INT32: return GetValueToShape<int32_t>(tensor, shape);
    case ge::DT_UINT32: return GetValueToShape<uint32_t>(tensor, shape);
    case ge::DT_INT64:
    case ge::DT_UINT64: return GetValueToShape<int64_t>(tensor, shape);
    default: return refuse_shapes("ascemu: error: input %" PRId64 " must hold integers of 32 or 64 bits\n", input);
  }
}

bool IsRegbaseSocVersion(const gert::TilingContext* context) { return has_registers(context->GetPlatformInfo()); }
bool IsRegbaseSocVersion(const gert::TilingParseContext* context) { return has_registers(context->GetPlatformInfo()); }

const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one{1};
  return shape.IsScalar() ? one : shape;
}

ge::graphStatus TilingBaseClass::DoTiling() {
  using Step = ge::graphStatus (TilingBaseClass::*)();
  const auto run = [this](std::initializer_list<Step> steps) {
    for (const Step step : steps) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) return status;
    }
    return ge::GRAPH_SUCCESS;
  };
  if (const auto failure = run({&TilingBaseClass::GetShapeAttrsInfo, &TilingBaseClass::GetPlatformInfo}))
    return failure;
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  if (const auto failure = run({&TilingBaseClass::DoOpTiling, &TilingBaseClass::DoLibApiTiling,
                                &TilingBaseClass::GetWorkspaceSize, &TilingBaseClass::PostTiling})) {
    return failure;
  }
  DumpTilingInfo();
  return context_->SetTilingKey(GetTilingKey());
}

}  // namespace Ops::Base
