#pragma once

#include "isa/library/matmul/service.h"
#include "isa/library/matmul/setup.h"

namespace ascemu::mm {

// When a call returns: with its result in place, at once, or at once with a later call that waits.
enum class Return : uint8_t { Finished, Early, EarlyUntilWait };

constexpr Return return_of(bool sync, bool waits_later) {
  return sync ? Return::Finished : waits_later ? Return::EarlyUntilWait : Return::Early;
}

// The arguments of IterateBatch and IterateNBatch. Strides of 0 mean adjacent matrices.
struct BatchCall {
  uint32_t a = 0;
  uint32_t b = 0;
  bool sequential = false;
  uint32_t a_stride = 0;
  uint32_t b_stride = 0;
  bool accumulate = false;
  uint8_t atomic = 0;
  uint32_t rounds = 1;
};

// A Matmul object, whatever its types. It lives in the emulator library, so that kernels do not compile it.
class Object {
 public:
  constexpr Object(const Setup* setup, bool on_cube) : setup_(setup), role_(on_cube ? Role::Worker : Role::Idle) {}

  // For REGIST_MATMUL_OBJ. `link` is null on the cube core.
  void join(uint8_t number, Link* link);
  const Setup& setup() const { return *setup_; }

  // Null if the constants are all that there is.
  ASCEMU_ENTRY void set_tiling(const TCubeTiling* tiling);
  // After a change, Iterate starts again from the first tile.
  Settings& change_inputs();
  Settings& change_settings() {
    job_is_current_ = false;
    return settings_;
  }
  ASCEMU_ENTRY void set_operand(Input Settings::* which, const Ref& at, bool transposed);
  ASCEMU_ENTRY void set_bias(const Ref& at);
  void set_single(int32_t m, int32_t n, int32_t k);
  void set_workspace(const Ref& at) { workspace_ = {true, at}; }

  ASCEMU_ENTRY bool iterate(bool sync, bool accumulate, const Ref* sums);
  ASCEMU_ENTRY void get_tile(const Ref& to, bool sync, uint8_t atomic, bool sequential);
  ASCEMU_ENTRY void get_tile_twice(const Ref& gm, const Ref& local, bool sync, uint8_t atomic, bool sequential);
  ASCEMU_ENTRY void* get_tile_in_workspace();
  ASCEMU_ENTRY void iterate_all(const Ref& to, uint8_t atomic, bool sequential, Return returns, bool pretend);
  ASCEMU_ENTRY void iterate_batch(const Ref& to, const BatchCall& call, Return returns);
  ASCEMU_ENTRY void iterate_batches(const BatchCall& call, Return returns);
  // `to` is null if the kernel reads the workspace itself.
  ASCEMU_ENTRY void* get_batch(const Ref* to, bool sync);
  ASCEMU_ENTRY void await_whole();
  ASCEMU_ENTRY void await_fetch() const;
  ASCEMU_ENTRY void end();

 private:
  // A Worker is on the cube core. A Client sends it requests. A Leader is a Worker whose vector cores, as Followers,
  // make the same calls. On a vector core that has no part in it, every call does nothing.
  enum class Role : uint8_t { Idle, Worker, Client, Leader, Follower };

  bool computes() const { return role_ != Role::Idle && role_ != Role::Follower; }
  void require_plain_role(const char* call) const;
  void check_others_ended() const;
  uint8_t number();
  const Job& job();
  Job batch_job(const BatchCall& call);
  void stage_inputs(Job& job, int64_t a_matrices, int64_t b_matrices, int64_t biases);
  void submit(const Request& request);
  uint8_t answer_for(Return returns);
  void await_piece();
  void await_pieces();
  Tile own_part(const Job& job, Tile tile) const;
  bool next_tile(const Job& job, int64_t& cursor, Tile& tile) const;
  void start_ahead();
  void take_ahead();

  Target route(const Target& target, bool sync);
  void fetch(const Ref& staged, const Target& target, const Tile& tile, bool sync) const;
  void fetch_bytes(const Ref& staged, const Ref& to, int64_t bytes, bool sync) const;
  void fetch_bursts(const Bursts& load, bool sync) const;
  void compute_round(const Job& job, const Target& target, const BatchCall& call, int64_t round, uint8_t answer);
  BatchPlace result_place(const Job& job, const Target& target, const BatchCall& call, int64_t index) const;
  int64_t summed_per_result(const BatchCall& call) const;

  const Setup* setup_;
  Role role_;
  bool numbered_ = false;
  uint8_t number_ = 0;
  Link* link_ = nullptr;
  Settings settings_;
  Input workspace_;

  // The job of the current settings, if it has been made.
  Job job_;
  bool job_is_current_ = false;
  uint32_t revision_ = 0;
  int64_t cursor_ = 0;
  Tile tile_;
  // Iterate has left sums in L0C that no GetTensorC has taken.
  bool holds_sums_ = false;

  // An asynchronous Iterate, whose tiles GetTensorC takes one by one.
  struct Ahead {
    bool active = false;
    Job job;
    int64_t cursor = 0;
    // The cube core is leaving them in the workspace, this many bytes apart.
    bool stored = false;
    Ref next;
    int64_t stride = 0;
  };
  Ahead ahead_;
  int64_t pieces_due_ = 0;
  int64_t wholes_due_ = 0;
};

// Binds objects to the other cores of their group, for as long as it lives.
class Registration {
 public:
  Registration(void* workspace, bool on_cube) : workspace_(workspace), on_cube_(on_cube) {}

  ASCEMU_ENTRY void add(Object& object);
  // True on a cube core that has served its vector cores, and has nothing more to do.
  ASCEMU_ENTRY bool run();

 private:
  void* workspace_;
  bool on_cube_;
  bool dual_master_ = false;
  uint8_t count_ = 0;
  Callbacks callbacks_[kMaxObjects];
  Link link_;
};

}  // namespace ascemu::mm
