#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ascemu::compile {

struct Include {
  std::string name;
  bool quoted = false;
};

// The definition of a __global__ function.
struct KernelText {
  std::string name;
  // As they are declared: "GM_ADDR x".
  std::vector<std::string> parameters;
  bool is_template = false;
  // It is in no namespace.
  bool is_global = true;
};

// The names and numbers in some code, in order.
std::vector<std::string_view> words_in(std::string_view code);

// A source file before preprocessing. Comments and literals never count as code.
class SourceText {
 public:
  explicit SourceText(std::string text);

  const std::string& text() const { return text_; }
  bool mentions(std::string_view code) const { return code_.find(code) != std::string::npos; }
  // The text, with spaces for its comments, its line splices and the insides of its literals.
  const std::string& code() const { return code_; }
  // The names after #define and #undef.
  std::set<std::string> macros_set() const;
  // The names in the conditions of #if and its kin.
  std::set<std::string> macros_tested() const;
  // Every header that it names literally, whatever the conditions around it.
  std::vector<Include> includes() const;
  // Whether a macro names one instead.
  bool has_computed_include() const;
  // These too, whatever the conditions around them.
  std::vector<KernelText> kernels() const;
  std::vector<std::string> first_arguments_of(std::string_view macro) const;
  // Standard C++ with the same lines: `k<<<config>>>(arguments)` becomes `k(arguments), launch(config)`, and the
  // attribute `[aicore]` becomes its keyword. Without `keep_launches`, a launch of a bare name becomes `void()`: the
  // vendor's build of an operator never compiles one, so it may lack its template arguments.
  std::string rewritten(bool keep_launches = true) const;
  // `(p + n)` on a `void*`, which g++ allows and Clang does not, counts bytes.
  std::string with_byte_arithmetic() const;

 private:
  std::string text_;
  std::string code_;
};

}  // namespace ascemu::compile
