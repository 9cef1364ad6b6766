#pragma once

#include "emu/api/aclnn/prepared_call.h"
#include "ui/python/binding.h"

namespace ascemu::python {

struct Argument {
  enum class Kind : char {
    // The text of these is "BYTES TYPE SIZE...".
    ReadOnlyArray = 'r',
    Array = 'w',
    Empty = 'e',
    // The text of these is their size.
    Bytes = 'b',
    Workspace = 's',
    // A number, a string or a list.
    Value = 'v',
    Json = 'j',
    None = 'n',
  };

  bool is_tensor() const { return kind == Kind::ReadOnlyArray || kind == Kind::Array || kind == Kind::Empty; }
  // Its type and shape.
  op::Tensor tensor(const std::string& label) const;

  std::string name;
  Kind kind = Kind::None;
  std::string text;
  void* memory = nullptr;
};

// Waits for the default stream, and then reads results back. After a launch that has failed, those reads are not
// checked.
class Results {
 public:
  Results(const Status& launched, MakeResult make);

  void copy(void* to, const void* gm, int64_t bytes) const;
  void deliver(const op::Buffer& buffer) const;

 private:
  bool failed_;
  MakeResult make_;
};

// An operator or a kernel. It is made and called within a System::Scope, and throws as emu/op does.
class Callable {
 public:
  virtual ~Callable() = default;
  virtual void call(const std::vector<Argument>& arguments, int64_t blocks, MakeResult make) = 0;

  std::string description;
};

std::unique_ptr<Callable> load_operator(const std::filesystem::path& folder, const std::string& type,
                                        const compile::Words& flags);
std::unique_ptr<Callable> load_kernel(op::KernelBuild build, const compile::Words& flags);

}  // namespace ascemu::python
