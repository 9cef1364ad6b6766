#pragma once

#include <memory>

#include "emu/issue/function_recorder.h"
#include "emu/issue/issuer.h"
#include "emu/issue/open_body.h"

namespace ascemu {

class FunctionRun;

// Records the body of a vector function, and issues it as one instruction. See isa/model/insn/reg/function.h.
class FunctionIssuer final : private OpenBody {
 public:
  FunctionIssuer(CoreThread& thread, Dispatcher& dispatcher, Issuer& issuer, SiteCache& sites, const BlockState& block,
                 OpenBody*& open_body)
      : thread_(thread),
        dispatcher_(dispatcher),
        issuer_(issuer),
        sites_(sites),
        block_(block),
        open_body_(open_body) {}

  void begin_launch(Core& core);
  PointerSources& pointers() { return recorder_.pointers(); }

  void begin_function(SiteId site);
  void end_function();
  void record(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables, const void* frame);
  bool record_expected(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables,
                       const void* frame);
  void copy_register(const void* to, const void* from, bool is_mask, bool from_is_spent, const void* frame);
  void peek_register(const void* variable, std::byte* to);

 private:
  // The scalar accesses to UB are part of a function.
  static bool is_in_ub(const Ref& at) {
    return at.space == Space::UB && static_cast<uint64_t>(at.offset) < kLocalPointerLimit;
  }
  bool take(const Insn& insn, const void* frame) override;
  std::optional<uint64_t> load(const ScalarLoad& load, const void* frame) override;
  bool peek(const Ref& from, std::span<std::byte> to) override;

  FunctionRecorder::Call call_of(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables,
                                 const void* frame) const;
  VectorFunction function_header() const;
  const FunctionRun& preview_function();
  [[noreturn]] void refuse_record() const;

  CoreThread& thread_;
  Dispatcher& dispatcher_;
  Issuer& issuer_;
  SiteCache& sites_;
  const BlockState& block_;
  OpenBody*& open_body_;
  Core* core_ = nullptr;
  uint32_t function_depth_ = 0;
  SiteId function_site_ = 0;
  bool previewing_ = false;
  // It reads an element of a tensor, which auto sync sees.
  bool reads_tensor_ = false;
  FunctionRecorder recorder_{sites_};
  std::shared_ptr<FunctionRun> preview_;
};

}  // namespace ascemu
