#pragma once

#include "isa/kernel/copy/relay.h"
#include "isa/library/matmul/job.h"
#include "isa/model/insn/issue.h"

// How a vector core gets its cube core to work for it.

namespace ascemu::mm {

// The counters of the messages that an AIV gets. An object's asynchronous calls are answered on its own.
inline constexpr uint8_t kNoAnswer = 0xff;
inline constexpr uint8_t kAnswerAtOnce = 0;
constexpr uint8_t piece_answers(uint8_t object) { return 1 + 2 * object; }
constexpr uint8_t whole_answers(uint8_t object) { return 2 + 2 * object; }

struct Request {
  enum class Kind : uint8_t { Nothing, Multiply, Store, Whole, End, Load, LoadAsNz, Leave };

  Kind kind = Kind::Nothing;
  Job job;
  Tile tile;
  bool accumulate = false;
  Target target;
  uint8_t answer = kNoAnswer;
  bool answer_each_tile = false;
  // Both vector cores ask for this together, and it is done once.
  bool joint = false;
  BurstCopy load;
  Nd2NzCopy load_as_nz;
  uint32_t site = 0;
};

// On the cube core. Only a request from a vector core may want an answer.
void carry_out(const Request& request);
// Answers requests until every vector core has left. `callbacks` are those of each object, as compiled for the cube.
void serve(const Callbacks* callbacks);

// Both kinds of core run the same calls, and only tell each other how far they have got.
void signal_cube();
void await_vectors();
void answer_vectors(uint8_t answer);
void await_answer(uint8_t answer);

// A vector core's end of the service.
class Link final : public shim::L1Relay {
 public:
  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ASCEMU_ENTRY ~Link();

  void open(void* workspace, uint32_t objects);
  // Waits for the answer if it is to come at once.
  void send(Request request);

  // The system workspace has a copy of each AIV's UB, through which data reaches the cube core and comes back.
  Ref staging(const Ref& source) override;
  void request(const BurstCopy& load) override;
  void request(const Nd2NzCopy& load) override;
  void note_flag(uint32_t id) const override;

 private:
  bool open_ = false;
  // The cube core may still be reading or writing the copy of UB.
  bool busy_ = false;
  void* workspace_ = nullptr;
  uint32_t objects_ = 0;
};

}  // namespace ascemu::mm
