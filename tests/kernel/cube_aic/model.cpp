#include "tests/kernel/cube_aic/model.h"

#include <algorithm>

#include "emu/machine/core.h"
#include "isa/model/insn/flow.h"
#include "tests/support/simd_targets.h"

namespace ascemu::test {
namespace {

// How much of each memory is modelled.
constexpr uint32_t kModelBytes = 48_KiB;
constexpr Space kModelSpaces[] = {Space::GM,  Space::L1, Space::L0A, Space::L0B,
                                  Space::L0C, Space::BT, Space::FB,  Space::IDX};

void store_element(std::string& bytes, int64_t bit, uint32_t bits, uint32_t value) {
  char* at = &bytes.at(bit / 8);
  if (bits == 4) value = (*at & (0xf0 >> bit % 8)) | (value & 0xf) << bit % 8;
  std::memcpy(at, &value, ceil_div(bits, 8));
}

void expect_same_bytes(const std::string& actual, const std::string& expected, Space space, const char* what) {
  if (actual == expected) return;
  const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin());
  ADD_FAILURE() << what << " of " << name_of(space) << " at " << got - actual.begin() << ": " << +*got << ", not "
                << +*wanted;
}

}  // namespace

class Model::Taint final : public Flow {
 public:
  Taint(Model& model, const MemoryView& memory) : model_(model), memory_(memory) {}

  void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) override {
    if (!any_undefined(src, src_bytes * count)) return;
    for (int64_t i = 0; i < count; ++i) {
      if (!any_undefined(src + i * src_bytes, src_bytes)) continue;
      model_.actual_.undefined[dst.space].replace(model_.place(dst) + i * dst_bytes, dst_bytes, dst_bytes, 1);
    }
  }
  bool any_undefined(const Ref& src, int64_t bytes) const override {
    return std::memchr(&model_.initially_undefined_[src.space].at(model_.place(src)), 1, bytes) != nullptr;
  }
  const MemoryView& memory() const override { return memory_; }

 private:
  Model& model_;
  const MemoryView& memory_;
};

Model::Model() : gm_(rig_.allocate(kModelBytes)) {
  rig_.observe(*this);
  for (const Space space : kModelSpaces) {
    std::string& bytes = initial_[space];
    bytes.resize(space == Space::GM ? kModelBytes : std::min(kModelBytes, shim::kTarget.bytes[space]));
    for (size_t i = 0; i < bytes.size(); i += 4) store_element(bytes, i * 8, 32, random_());
  }
}

int64_t Model::place(const Ref& ref) const { return ref.offset - start_of(ref.space).offset; }

Ref Model::start_of(Space space) const { return space == Space::GM ? Rig::gm_ref(gm_) : raw_ref(space, 0); }

void Model::reset() {
  values_ = initial_;
  for (const Space space : kModelSpaces) {
    const std::string none(initial_[space].size(), 0);
    expected_.read[space] = expected_.written[space] = expected_.undefined[space] = initially_undefined_[space] = none;
    for (int i = 0; i < 3; ++i) initially_undefined_[space][pick(0, none.size() / 8)] = 1;
  }
}

void Model::prepare(const Ref& at, int64_t index, uint32_t bits, uint32_t value) {
  store_element(initial_[at.space], at.offset * 8 + index * bits, bits, value);
  store_element(values_[at.space], at.offset * 8 + index * bits, bits, value);
}

uint32_t Model::get(const Ref& at, int64_t index, uint32_t bits) {
  const int64_t bit = at.offset * 8 + index * bits;
  const size_t bytes = (bits + 7) / 8;
  uint32_t value = 0;
  std::memcpy(&value, &initial_[at.space].at(bit / 8), bytes);
  std::memset(&expected_.read[at.space][bit / 8], 1, bytes);
  got_undefined_ |= std::memchr(&initially_undefined_[at.space][bit / 8], 1, bytes) != nullptr;
  return bits < 8 ? value >> bit % 8 & ((1U << bits) - 1) : value;
}

void Model::put(const Ref& at, int64_t index, uint32_t bits, uint32_t value) {
  const int64_t bit = at.offset * 8 + index * bits;
  const size_t bytes = (bits + 7) / 8;
  store_element(values_[at.space], bit, bits, value);
  std::memset(&expected_.written[at.space][bit / 8], 1, bytes);
  if (std::exchange(got_undefined_, false)) std::memset(&expected_.undefined[at.space][bit / 8], 1, bytes);
}

void Model::before(const Step& step, const Core& core) {
  if (actual_.read[Space::GM].empty()) return;
  for (const Access& access : step.touched) {
    access.for_each_run([&](int64_t begin, int64_t end) {
      const int64_t first = place(raw_ref(access.at.space, begin));
      if (access.reads()) actual_.read[access.at.space].replace(first, end - begin, end - begin, 1);
      if (access.writes()) actual_.written[access.at.space].replace(first, end - begin, end - begin, 1);
    });
  }
  Taint taint(*this, core.memory());
  if (step.insn.kind->flow != nullptr) step.insn.kind->flow(step.insn.data, taint);
}

void Model::expect_same(const std::function<void()>& body) {
  for (const Space space : kModelSpaces) {
    actual_.read[space] = actual_.written[space] = actual_.undefined[space] = std::string(initial_[space].size(), 0);
  }
  for_each_simd_target([&] {
    for (const Space space : kModelSpaces) rig_.write(start_of(space), std::as_bytes(std::span(initial_[space])));
    rig_.run(CoreKind::AIC, body);
    ASSERT_THAT(rig_.findings(), testing::IsEmpty());
    for (const Space space : kModelSpaces) {
      const std::vector<char> bytes = rig_.read<char>(start_of(space), values_[space].size());
      expect_same_bytes({bytes.data(), bytes.size()}, values_[space], space, "value");
    }
  });
  for (const Space space : kModelSpaces) {
    expect_same_bytes(actual_.read[space], expected_.read[space], space, "reading");
    expect_same_bytes(actual_.written[space], expected_.written[space], space, "writing");
    expect_same_bytes(actual_.undefined[space], expected_.undefined[space], space, "undefinedness");
  }
  actual_ = {};
}

std::vector<Finding> Model::findings_of(const std::function<void()>& body) {
  rig_.run(CoreKind::AIC, body);
  return rig_.findings();
}

}  // namespace ascemu::test
