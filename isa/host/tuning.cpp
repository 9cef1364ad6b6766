#include <functional>
#include <map>
#include <memory>
#include <unordered_map>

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

// Host code reads the registry with its own declaration, so the members have the order that they have there.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument ends names.
#define ASCEMU_BANK_KEY_REGISTRY(V)                                                                          \
  struct OpBankKeyFuncInfo##V {                                                                              \
    const MakeKey& GetBankKeyConvertFunc##V() const;                                                         \
    const WriteKey& GetBankKeyParseFunc##V() const;                                                          \
    const ReadKey& GetBankKeyLoadFunc##V() const;                                                            \
    ge::AscendString op_type;                                                                                \
    MakeKey make;                                                                                            \
    WriteKey write;                                                                                          \
    ReadKey read;                                                                                            \
  };                                                                                                         \
  const MakeKey& OpBankKeyFuncInfo##V::GetBankKeyConvertFunc##V() const { return make; }                     \
  const WriteKey& OpBankKeyFuncInfo##V::GetBankKeyParseFunc##V() const { return write; }                     \
  const ReadKey& OpBankKeyFuncInfo##V::GetBankKeyLoadFunc##V() const { return read; }                        \
  struct OpBankKeyFuncRegistry##V {                                                                          \
    using Table = std::unordered_map<ge::AscendString, OpBankKeyFuncInfo##V>;                                \
    OpBankKeyFuncRegistry##V(const ge::AscendString& op_type, const MakeKey& make);                          \
    OpBankKeyFuncRegistry##V(const ge::AscendString& op_type, const WriteKey& write, const ReadKey& read);   \
    static Table& RegisteredOpFuncInfo##V();                                                                 \
  };                                                                                                         \
  OpBankKeyFuncRegistry##V::Table& OpBankKeyFuncRegistry##V::RegisteredOpFuncInfo##V() {                     \
    static Table table;                                                                                      \
    return table;                                                                                            \
  }                                                                                                          \
  OpBankKeyFuncRegistry##V::OpBankKeyFuncRegistry##V(const ge::AscendString& op_type, const MakeKey& make) { \
    RegisteredOpFuncInfo##V()[op_type].make = make;                                                          \
  }                                                                                                          \
  OpBankKeyFuncRegistry##V::OpBankKeyFuncRegistry##V(const ge::AscendString& op_type, const WriteKey& write, \
                                                     const ReadKey& read) {                                  \
    RegisteredOpFuncInfo##V()[op_type].write = write;                                                        \
    RegisteredOpFuncInfo##V()[op_type].read = read;                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCEMU_BANK_KEY_REGISTRY()
ASCEMU_BANK_KEY_REGISTRY(V2)

}  // namespace tuningtiling
