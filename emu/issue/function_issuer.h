#pragma once

#include <memory>

#include "emu/issue/function_recorder.h"
#include "emu/issue/issuer.h"

namespace ascemu {

// Records the body of a vector function, and issues it as one instruction. See isa/model/insn/reg/function.h.
class FunctionIssuer {
 public:
  FunctionIssuer(CoreThread& thread, Dispatcher& dispatcher, Issuer& issuer, SiteCache& sites, const BlockState& block)
      : thread_(thread), dispatcher_(dispatcher), issuer_(issuer), sites_(sites), block_(block) {}

  void begin_launch(Core& core);
  bool is_recording() const { return function_depth_ != 0; }
  PointerSources& pointers() { return recorder_.pointers(); }

  void begin_function(SiteId site);
  void end_function();
  void record(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables, const void* frame);
  bool record_expected(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables,
                       const void* frame);
  void copy_register(const void* to, const void* from, bool is_mask, bool from_is_spent, const void* frame);
  void peek_register(const void* variable, std::byte* to);

  // Inside a vector function, the scalar accesses to UB are part of it.
  bool in_function(const Ref& at) const {
    return is_recording() && at.space == Space::UB && static_cast<uint64_t>(at.offset) < kLocalPointerLimit;
  }
  uint64_t load_in_function(const ScalarLoad& load, const void* frame);
  void store_in_function(const ScalarStore& store, const void* frame);
  void peek_in_function(int64_t offset, std::span<std::byte> to);

 private:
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
  Core* core_ = nullptr;
  uint32_t function_depth_ = 0;
  SiteId function_site_ = 0;
  bool previewing_ = false;
  FunctionRecorder recorder_{sites_};
  std::shared_ptr<FunctionRun> preview_;
};

}  // namespace ascemu
