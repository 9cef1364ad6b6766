#include "isa/library/matmul/service.h"

#include <algorithm>
#include <deque>

#include "isa/library/matmul/engine.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/group.h"

namespace ascemu::mm {
namespace {

using Kind = Request::Kind;

// The AIC's counters: one for requests, and then one for the signals of each AIV.
constexpr uint32_t kRequests = 0;

constexpr const char* kPassWorkspace =
    "allocate GetLibApiWorkSpaceSize() bytes, mark the kernel's workspace parameter __kfc_workspace__, and pass "
    "GetSysWorkSpacePtr() to REGIST_MATMUL_OBJ";

void answer_client(uint32_t client, uint8_t answer) {
  if (answer != kNoAnswer) issue(CrossSet{CrossMode::Message, Pipe::FIX, client * kCrossCoreIds + answer});
}

void compute_whole(const Request& request) {
  const Job& job = request.job;
  Engine& engine = Engine::current();
  Target target = request.target;
  for (int64_t number = 0; number < job.tiles(); ++number) {
    const Tile tile = job.tile(number);
    if (job.skips(tile)) continue;
    engine.multiply(job, tile, request.accumulate);
    engine.store(job, tile, target);
    if (target.pitch == 0) target.at = target.at + bytes_in(int64_t{job.base.m} * job.base.n, target.type);
    if (request.answer_each_tile) answer_client(job.client, request.answer);
  }
}

template <class Load>
void load_for_client(Load load) {
  // The buffer was defined on the other core.
  load.dst = raw_ref(Space::L1, load.dst.offset);
  shim::order_pipes(Pipe::MTE1, Pipe::MTE2);
  shim::order_pipes(Pipe::MTE2, Pipe::MTE2);
  issue(load);
  shim::order_pipes(Pipe::MTE2, Pipe::MTE1);
}

class Server {
 public:
  explicit Server(const Callbacks* callbacks) : callbacks_(callbacks) {
    for (uint32_t client = 0; client < this_block().vector_ratio; ++client) present_[client] = true;
  }

  void run() {
    while (present_[0] || present_[1]) {
      if (!advance(0) && !advance(1)) receive();
    }
  }

 private:
  void receive() {
    await_answer(kRequests);
    Request request;
    request.job.client = collect_message(&request);
    request.job.callbacks = callbacks_[request.job.object];
    waiting_[request.job.client].push_back(request);
  }

  bool advance(uint32_t client) {
    std::deque<Request>& own = waiting_[client];
    std::deque<Request>& other = waiting_[client ^ 1];
    if (own.empty()) return false;
    const Request& request = own.front();
    const bool joint = request.joint && present_[client ^ 1];
    if (joint && (other.empty() || !other.front().joint)) return false;
    const bool computes = request.kind == Kind::Multiply || request.kind == Kind::Whole;
    if (computes && !request.accumulate && !Engine::current().has_room(request.job)) return false;

    issue_on_behalf_of(request.site);
    // Where one of the two only keeps the other company, the real request counts.
    carry_out(joint && request.kind == Kind::Nothing ? other.front() : request);
    if (request.kind == Kind::Leave) present_[client] = false;
    finish(own);
    if (joint) finish(other);
    issue_on_behalf_of(0);
    return true;
  }

  static void finish(std::deque<Request>& queue) {
    const Request& request = queue.front();
    if (request.answer != kNoAnswer && request.kind != Kind::Store && request.kind != Kind::Whole) {
      shim::order_pipes(Pipe::MTE2, Pipe::FIX);
      shim::order_pipes(Pipe::M, Pipe::FIX);
    }
    if (!request.answer_each_tile) answer_client(request.job.client, request.answer);
    queue.pop_front();
  }

  const Callbacks* callbacks_;
  std::deque<Request> waiting_[2];
  bool present_[2]{};
};

}  // namespace

void carry_out(const Request& request) {
  Engine& engine = Engine::current();
  const Job& job = request.job;
  switch (request.kind) {
    case Kind::Nothing: break;
    case Kind::Multiply: return engine.multiply(job, request.tile, request.accumulate);
    case Kind::Store: return engine.store(job, request.tile, request.target);
    case Kind::Whole: return compute_whole(request);
    case Kind::End: return engine.end(job.object, job.client);
    case Kind::Load: return load_for_client(request.load);
    case Kind::LoadAsNz: return load_for_client(request.load_as_nz);
    case Kind::Leave:
      for (uint8_t object = 0; object < kMaxObjects; ++object) engine.end(object, job.client);
  }
}

void serve(const Callbacks* callbacks) { Server(callbacks).run(); }

void signal_cube() { issue(CrossSet{CrossMode::Message, Pipe::MTE3, kRequests + 1 + this_block().sub_block}); }

void await_vectors() {
  for (uint32_t client = 0; client < this_block().vector_ratio; ++client) await_answer(kRequests + 1 + client);
}

void answer_vectors(uint8_t answer) {
  for (uint32_t client = 0; client < this_block().vector_ratio; ++client) answer_client(client, answer);
}

void await_answer(uint8_t answer) { issue(CrossWait{Pipe::S, answer, /*one_to_one=*/false, /*message=*/true}); }

void Link::open(void* workspace, uint32_t objects) {
  // Linked cores have a buffer on the chip for their messages.
  if (workspace == nullptr && !this_block().chip->generation.linked_cores) {
    shim::warn(FindingKind::BadOperand, kPassWorkspace,
               "on a card a Matmul object sends its requests through the system workspace, and there is none");
  }
  objects_ = objects;
  open_ = true;
  workspace_ = workspace;
  this_block().l1_relay = static_cast<L1Relay*>(this);
}

Link::~Link() {
  if (!open_) return;
  this_block().l1_relay = nullptr;
  send({Kind::Leave});
}

// On the card MTE3 writes the message, behind the kernel's earlier stores.
void Link::send(Request request) {
  request.site = calling_site();
  leave_message(&request, sizeof request);
  issue(CrossSet{CrossMode::Message, Pipe::MTE3, kRequests});
  if (request.answer == kAnswerAtOnce) {
    await_answer(kAnswerAtOnce);
    busy_ = false;
  } else if (request.kind != Kind::End) {
    busy_ = true;
  }
}

Ref Link::staging(const Ref& source) {
  if (workspace_ == nullptr) {
    shim::fail(FindingKind::BadOperand, kPassWorkspace,
               "data goes between UB and the cube core through the system workspace, and there is none");
  }
  if (busy_) {
    Request settle;
    settle.answer = kAnswerAtOnce;
    send(settle);
  }
  const BlockState& block = this_block();
  const Generation& generation = block.chip->generation;
  const uint32_t share = generation.system_workspace_bytes / std::max(1U, block.blocks * block.sub_blocks);
  const int64_t each = std::min(generation.bytes[Space::UB], share / kFractalBytes * kFractalBytes);
  return raw_ref(Space::GM, static_cast<int64_t>(reinterpret_cast<uintptr_t>(workspace_) - ascemu_gm_base)) +
         ((block.block * block.sub_blocks + block.sub_block) * each + source.offset);
}

void Link::note_flag(uint32_t id) const {
  if (!busy_ || id >= 2 * objects_) return;
  shim::warn(FindingKind::FlagMisuse, "use an id from 8 to 10",
             "cross-core flag %u is set while a Matmul object is at work, and on a card those own flags 0 to %u", id,
             2 * objects_ - 1);
}

void Link::request(const BurstCopy& load) {
  Request request{Kind::Load};
  request.load = load;
  send(request);
}

void Link::request(const Nd2NzCopy& load) {
  Request request{Kind::LoadAsNz};
  request.load_as_nz = load;
  send(request);
}

}  // namespace ascemu::mm
