#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "emu/analysis/debug/debugger.h"
#include "ui/dap/wire.h"

namespace ascemu::dap {

// Scopes, variables and tensors as the protocol has them. Whatever can be opened gets a number, which holds until the
// cursor moves.
class Values {
 public:
  explicit Values(debug::Debugger& debugger) : debugger_(debugger) {}

  Json scopes(debug::Ordinal at, size_t frame);
  // `count` is 0 for all. These two throw std::invalid_argument.
  Json children(int64_t reference, int64_t start, int64_t count);
  bool is_indexed(int64_t reference) const { return indexed_.contains(reference); }
  // A variable, an expression, or a buffer.
  Json evaluate(debug::Ordinal at, size_t frame, const std::string& text);

 private:
  using Lister = std::function<Json(int64_t start, int64_t count)>;

  const debug::Variables& variables_at(debug::Ordinal at);
  int64_t keep(Lister lister);
  int64_t keep(const debug::Variables& variables, std::function<std::vector<debug::Variable>()> list);
  void add_elements(Json& owner, const debug::Matrix& matrix, std::optional<int64_t> row);
  Json describe(const debug::Variables& variables, const debug::Variable& variable);
  Json describe(const debug::Region& region);
  Json elements(const debug::Matrix& matrix, std::optional<int64_t> row, int64_t start, int64_t count);
  Json buffers(CoreId core);

  debug::Debugger& debugger_;
  std::map<debug::Ordinal, debug::Variables> variables_;
  std::deque<Lister> listers_;
  std::set<int64_t> indexed_;
};

}  // namespace ascemu::dap
