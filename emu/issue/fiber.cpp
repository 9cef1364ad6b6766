#include "emu/issue/fiber.h"

#include <boost/context/fiber.hpp>
#include <new>

#include "emu/issue/stack_switches.h"

namespace ascemu {
namespace {

namespace context = boost::context;

// Wide, so that a large frame cannot step over it.
constexpr size_t kGuardBytes = Fiber::kStackBytes;

struct BorrowedStack {
  context::stack_context stack;

  context::stack_context allocate() const { return stack; }
  void deallocate(context::stack_context& /*stack*/) const {}
};

}  // namespace

struct Fiber::Contexts {
  context::fiber inside;
  context::fiber outside;
  StackSwitches switches;

  // `next` gets what is left of `outside`. Unlike `resume`, `resume_with` ends in a return, so the host still predicts
  // the returns of a fiber that paused in the same calls as this one.
  [[gnu::always_inline]] void leave_for(context::fiber& next) {
    outside = std::move(next).resume_with([this](context::fiber&& paused) {
      inside = std::move(paused);
      return std::move(outside);
    });
  }
};

Fiber::Fiber()
    : own_stack_(std::in_place, kGuardBytes + kStackBytes),
      stack_(own_stack_->data() + kGuardBytes, kStackBytes),
      contexts_(std::make_unique<Contexts>()) {
  if (!own_stack_->open(kGuardBytes, kStackBytes)) throw std::bad_alloc();
}

Fiber::Fiber(std::span<std::byte> stack) : stack_(stack), contexts_(std::make_unique<Contexts>()) {}

Fiber::~Fiber() { abandon(); }

void Fiber::abandon() {
  contexts_->switches.abandon();
  new (&contexts_->inside) context::fiber();
}

void Fiber::start(std::function<void()> body) {
  abandon();
  contexts_->switches.start(stack_);
  BorrowedStack borrowed;
  borrowed.stack.size = stack_.size();
  borrowed.stack.sp = stack_.data() + stack_.size();
  contexts_->inside =
      context::fiber(std::allocator_arg, borrowed, [this, body = std::move(body)](context::fiber&& outside) {
        contexts_->outside = std::move(outside);
        contexts_->switches.entered();
        body();
        contexts_->switches.leaving();
        return std::move(contexts_->outside);
      });
}

void Fiber::resume() {
  contexts_->switches.entering();
  // Whichever fiber comes back has kept its own place.
  std::move(contexts_->inside).resume();
  contexts_->switches.left();
}

void Fiber::pause() {
  contexts_->switches.leaving();
  contexts_->leave_for(contexts_->outside);
  contexts_->switches.entered();
}

void Fiber::hand_over(Fiber& next) {
  contexts_->switches.handing_over(next.contexts_->switches);
  contexts_->leave_for(next.contexts_->inside);
  contexts_->switches.entered();
}

bool Fiber::guards(const void* address) const {
  return own_stack_ && address >= own_stack_->data() && address < stack_.data();
}

}  // namespace ascemu
