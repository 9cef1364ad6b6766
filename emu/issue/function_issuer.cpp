// Also the calls that device code makes for vector functions.

#include "emu/issue/function_issuer.h"

#include <bit>
#include <cstring>

#include "emu/execute/regs/function_run.h"
#include "emu/issue/runner.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/origin.h"
#include "isa/model/insn/sync.h"

namespace ascemu {
namespace {

DType scalar_type(uint32_t bytes) { return bytes == 1 ? DType::U8 : bytes == 2 ? DType::U16 : DType::U32; }

// A scalar access in pieces that a step can hold: visit(offset within it, code).
template <class Visit>
void for_each_piece(RegOp op, uint32_t bytes, Visit&& visit) {
  for (uint32_t done = 0; done < bytes;) {
    const uint32_t piece = std::min(std::bit_floor(bytes - done), 4U);
    visit(done, RegCode{op, scalar_type(piece), scalar_type(piece)});
    done += piece;
  }
}

}  // namespace

void FunctionIssuer::begin_launch(Core& core) {
  core_ = &core;
  function_depth_ = 0;
  recorder_.expect_nothing();
}

void FunctionIssuer::begin_function(SiteId site) {
  if (function_depth_ == 0 && open_body_ != nullptr) {
    shim::fail(FindingKind::BadOperand, "call it from the kernel's own code",
               "a SIMT function cannot call a vector function");
  }
  if (function_depth_++ > 0) return;
  open_body_ = this;
  issuer_.close_runs();
  function_site_ = site;
  previewing_ = reads_tensor_ = false;
  recorder_.clear();
}

VectorFunction FunctionIssuer::function_header() const {
  const Registers& registers = core_->registers();
  return {static_cast<uint32_t>(recorder_.records().size()), registers[Register::MaskLow],
          registers[Register::MaskHigh], registers[Register::Ctrl], static_cast<uint32_t>(recorder_.steps().size())};
}

void FunctionIssuer::end_function() {
  if (--function_depth_ > 0) return;
  open_body_ = nullptr;
  if (recorder_.empty()) return;
  recorder_.expect_nothing();
  if (reads_tensor_) {
    const Flag flag{Pipe::S, Pipe::V, kPrivateEventId, SyncAuthor::AutoSync};
    issuer_.issue(Insn::of(SetFlag{flag}), function_site_);
    issuer_.issue(Insn::of(WaitFlag{flag}), function_site_);
  }
  const VectorFunction function = function_header();
  issuer_.issue({&KindOf<VectorFunction>::value, &function, recorder_.payload()}, function_site_);
}

void FunctionIssuer::refuse_record() const {
  if (function_depth_ == 0) {
    shim::fail(FindingKind::BadOperand, "move it into a __simd_vf__ function or a __VEC_SCOPE__ block",
               "this register instruction is outside any vector function");
  }
  shim::fail(FindingKind::Unsupported, "check its loops for an end, or split it",
             "a vector function may have at most %u register instructions and %u registers", kMostRegRecords,
             kMostRegisters - kFirstRegister);
}

[[gnu::always_inline]] inline FunctionRecorder::Call FunctionIssuer::call_of(
    RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables, const void* frame) const {
  const auto* own = static_cast<const SiteCache::FrameRecord*>(frame);
  // Code that was built without frame pointers leaves anything in their place.
  const bool has_caller = own->caller > own && own->caller < sites_.outermost();
  return {std::bit_cast<uint64_t>(code),
          scalar >> 32,
          own->return_address,
          has_caller ? own->caller->return_address : 0,
          variables,
          block_.pointer_origin};
}

[[gnu::always_inline]] inline bool FunctionIssuer::record_expected(RegCode code, uint64_t scalar,
                                                                   const EnumArray<RegRole, const void*>& variables,
                                                                   const void* frame) {
  return recorder_.add_expected(call_of(code, scalar, variables, frame), static_cast<uint32_t>(scalar));
}

[[gnu::noinline]] void FunctionIssuer::record(RegCode code, uint64_t scalar,
                                              const EnumArray<RegRole, const void*>& variables, const void* frame) {
  if (function_depth_ == 0 ||
      !recorder_.add(call_of(code, scalar, variables, frame), static_cast<uint32_t>(scalar), frame))
    refuse_record();
}

// The function so far, run on UB as it is once V has reached the function.
const FunctionRun& FunctionIssuer::preview_function() {
  if (!std::exchange(previewing_, true)) {
    dispatcher_.drain(Pipe::V);
    if (preview_ == nullptr) preview_ = std::make_shared<FunctionRun>();
    preview_->start(function_header(), core_->memory());
  }
  if (!preview_->run_to({recorder_.records(), recorder_.steps()}, recorder_.records().size())) {
    // It will fault in the same place.
    function_depth_ = 1;
    end_function();
    thread_.halt();
  }
  return *preview_;
}

std::optional<uint64_t> FunctionIssuer::load(const ScalarLoad& load, const void* frame) {
  if (!is_in_ub(load.at)) return std::nullopt;
  reads_tensor_ = reads_tensor_ || load.at.auto_sync;
  for_each_piece(RegOp::LoadScalar, load.bytes, [&](uint32_t done, RegCode code) {
    record(code, static_cast<uint32_t>(load.at.offset + done), {}, frame);
  });
  uint64_t value = 0;
  preview_function().engine().memory.read(load.at.offset, reinterpret_cast<std::byte*>(&value), load.bytes);
  return value;
}

bool FunctionIssuer::take(const Insn& insn, const void* frame) {
  const auto* store = insn.as<ScalarStore>();
  if (store == nullptr || !is_in_ub(store->at)) return false;
  for_each_piece(RegOp::StoreScalar, store->bytes, [&](uint32_t done, RegCode code) {
    record(code, store->value >> 8 * done << 32 | static_cast<uint32_t>(store->at.offset + done), {}, frame);
  });
  return true;
}

bool FunctionIssuer::peek(const Ref& from, std::span<std::byte> to) {
  if (is_in_ub(from)) preview_function().engine().memory.read(from.offset, to.data(), to.size());
  return is_in_ub(from);
}

void FunctionIssuer::copy_register(const void* to, const void* from, bool is_mask, bool from_is_spent,
                                   const void* frame) {
  if (function_depth_ == 0 || to == from || (from_is_spent && recorder_.redirect_last(from, to))) return;
  record({is_mask ? RegOp::MaskMove : RegOp::Move}, 0, {{to, nullptr, from}}, frame);
}

void FunctionIssuer::peek_register(const void* variable, std::byte* to) {
  if (function_depth_ == 0) refuse_record();
  const RegId id = recorder_.register_of(variable);
  const regs::Engine& engine = preview_function().engine();
  std::memcpy(to, engine.value(id < engine.registers.size() ? id : kNoRegister), kVectorBytes);
}

[[gnu::noinline]] void record_register_op(RegCode code, uint64_t scalar, const void* dst, const void* a, const void* b,
                                          const void* mask, const void* dst1, const void* c) {
  FunctionIssuer& functions = Runner::running().functions();
  if (functions.record_expected(code, scalar, {{dst, dst1, a, b, c, mask}}, __builtin_frame_address(0))) [[likely]]
    return;
  functions.record(code, scalar, {{dst, dst1, a, b, c, mask}}, __builtin_frame_address(0));
}

[[gnu::noinline]] void record_register_copy(const void* to, const void* from, bool is_mask, bool from_is_spent) {
  Runner::running().functions().copy_register(to, from, is_mask, from_is_spent, __builtin_frame_address(0));
}

void note_ub_pointer(const Ref& tensor, uint32_t bytes) { Runner::running().ub_pointers().add(tensor, bytes); }

void forget_ub_pointers() { Runner::running().ub_pointers().clear(); }

void peek_register(const void* variable, void* to) {
  Runner::running().functions().peek_register(variable, static_cast<std::byte*>(to));
}

}  // namespace ascemu

[[gnu::noinline]] void ascemu_function_begin(const ascemu::InsnKind* /*kind*/) {
  ascemu::Runner& runner = ascemu::Runner::running();
  runner.functions().begin_function(runner.site_of(__builtin_frame_address(0)));
}

void ascemu_function_end() { ascemu::Runner::running().functions().end_function(); }
