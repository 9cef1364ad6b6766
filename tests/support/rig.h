#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "emu/base/finding.h"
#include "emu/machine/observer.h"
#include "isa/model/insn/issue.h"

namespace ascemu {
class SiteTable;
}

namespace ascemu::test {

struct RigOptions {
  const char* chip = "910B2";
  unsigned threads = 1;
  // "program", "late" or "random:SEED".
  const char* schedule = "program";
  // Attach the checker.
  bool check = false;
  bool redundant_sync = false;
  // Fail the test if an instruction changes an on-chip byte outside its footprint.
  bool audit_footprints = true;
};

// A machine for one test. A body is device code: it calls `issue` or the shim. One Rig may exist at a time.
class Rig {
 public:
  explicit Rig(const RigOptions& options = {});
  ~Rig();

  // A new GM allocation, as the pointer that a kernel would be given.
  std::byte* allocate(size_t bytes);
  template <class T>
  T* gm(const std::vector<T>& values) {
    std::byte* pointer = allocate(values.size() * sizeof(T));
    write(gm_ref(pointer), std::as_bytes(std::span(values)));
    return reinterpret_cast<T*>(pointer);
  }
  static Ref gm_ref(const void* pointer);

  // On-chip memories are those of the first core that has them. They keep their bytes between runs.
  void write(const Ref& to, std::span<const std::byte> bytes);
  template <class T>
  void write(const Ref& to, const std::vector<T>& values) {
    write(to, std::as_bytes(std::span(values)));
  }
  template <class T>
  std::vector<T> read(const Ref& from, size_t count) {
    std::vector<T> values(count);
    read_bytes(from, std::as_writable_bytes(std::span(values)));
    return values;
  }

  // One block on one core.
  LaunchEnd run(CoreKind kind, const std::function<void()>& body);
  LaunchEnd launch(const LaunchInfo& info, const std::function<void(CoreKind)>& body);

  void observe(Observer& observer);
  Machine& machine();
  SiteTable& sites();
  std::vector<Finding> findings() const;
  // What Print instructions wrote.
  const std::string& output() const;

 private:
  void read_bytes(const Ref& from, std::span<std::byte> bytes);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ascemu::test
