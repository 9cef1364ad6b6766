#include "tiling_context_faker.h"

#include "base/registry/op_impl_space_registry_v2.h"

// g++ allows this.
int64_t second_word(void* buffer) { return *reinterpret_cast<int64_t*>(buffer + 8); }

ge::graphStatus tile_scale(const gert::StorageShape& x, const gert::StorageShape& y, float factor, int64_t slip,
                           bool with_rows) {
  const gert::StorageFormat plain(ge::FORMAT_ND, ge::FORMAT_ND, {});
  gert::Tensor input(x, plain, gert::kOnHost, ge::DT_FLOAT, nullptr);
  gert::Tensor rows({{2}, {2}}, plain, gert::kOnHost, ge::DT_INT32, nullptr);
  gert::Tensor output(y, plain, gert::kOnHost, ge::DT_FLOAT, nullptr);
  fe::PlatFormInfos platform;
  platform.Init();
  const auto data = gert::TilingData::CreateCap(4096);
  gert::OpTilingContextBuilder builder;
  const auto holder = builder.OpType("Scale")
                          .IOInstanceNum({1, with_rows}, {1})
                          .InputTensors(with_rows ? std::vector{&input, &rows} : std::vector{&input})
                          .OutputTensors({&output})
                          .AppendAttr(factor)
                          .AppendAttr(slip)
                          .PlatformInfo(&platform)
                          .TilingData(reinterpret_cast<gert::TilingData*>(data.get()))
                          .Build();
  const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
  return registry->GetOpImpl("Scale")->tiling(holder.GetContext());
}
