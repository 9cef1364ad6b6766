#include <functional>
#include <map>
#include <memory>

#include "isa/host/context.h"

// The repositories declare these classes themselves, and the toolkit defines their functions. They serve a knowledge
// base of tuned tilings, which the vendor has not published. Every search of it misses, as for a shape that it lacks.

namespace tuningtiling {

class TuningTilingDef;
using TuningTilingDefConstructor = std::shared_ptr<TuningTilingDef> (*)();

class TuningTilingClassFactory {
 public:
  static std::map<ge::AscendString, TuningTilingDefConstructor>& RegisterInfo();
  static void RegisterTilingData(const ge::AscendString& op_type, TuningTilingDefConstructor make);
  static std::shared_ptr<TuningTilingDef> CreateTilingDataInstance(const ge::AscendString& op_type);
};

std::map<ge::AscendString, TuningTilingDefConstructor>& TuningTilingClassFactory::RegisterInfo() {
  static std::map<ge::AscendString, TuningTilingDefConstructor> makers;
  return makers;
}

void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& op_type, TuningTilingDefConstructor make) {
  RegisterInfo()[op_type] = make;
}

std::shared_ptr<TuningTilingDef> TuningTilingClassFactory::CreateTilingDataInstance(const ge::AscendString& op_type) {
  const auto maker = RegisterInfo().find(op_type);
  return maker != RegisterInfo().end() ? maker->second() : nullptr;
}

using MakeKey = std::function<bool(const gert::TilingContext*, std::shared_ptr<void>&, size_t&)>;
using WriteKey = std::function<bool(const std::shared_ptr<void>&, size_t, ge::AscendString&)>;
using ReadKey = std::function<bool(std::shared_ptr<void>&, size_t&, const ge::AscendString&)>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class.
#define ASCEMU_BANK_KEY_REGISTRY(Name)                                                 \
  struct Name {                                                                        \
    Name(const ge::AscendString& op_type, const MakeKey& make);                        \
    Name(const ge::AscendString& op_type, const WriteKey& write, const ReadKey& read); \
  };                                                                                   \
  Name::Name(const ge::AscendString&, const MakeKey&) {}                               \
  Name::Name(const ge::AscendString&, const WriteKey&, const ReadKey&) {}
// NOLINTEND(bugprone-macro-parentheses)
ASCEMU_BANK_KEY_REGISTRY(OpBankKeyFuncRegistry)
ASCEMU_BANK_KEY_REGISTRY(OpBankKeyFuncRegistryV2)

}  // namespace tuningtiling
