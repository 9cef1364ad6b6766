#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include <map>
#include <vector>

#include "emu/base/frame_layout.h"
#include "emu/compile/plugin/unit.h"

namespace ascemu::plugin {

// Writes the records of emu/base/frame_layout.h for the types of the debug information.
class TypeLayouts {
 public:
  struct Member {
    llvm::StringRef name;
    const llvm::DIType* type = nullptr;
    uint64_t bit_offset = 0;
    uint64_t bits = 0;
    // What lies there is the address of the value.
    bool indirect = false;
  };

  explicit TypeLayouts(const Unit& unit);

  // How many numbers are recorded of a value of the type.
  uint64_t cells_of(const llvm::DIType* type);
  llvm::Constant* frame(TypeForm form, const llvm::Function& code, uint64_t bytes, llvm::ArrayRef<Member> members);
  // Once all frames are there.
  void finish();

 private:
  struct Description {
    TypeForm form = TypeForm::Opaque;
    llvm::StringRef name;
    uint64_t bits = 0;
    uint64_t length = 0;
    uint64_t recorded = 0;
    const llvm::DIType* element = nullptr;
    std::vector<Member> members;
    std::vector<llvm::Constant*> constants;
    uint64_t cells = 0;
    uint64_t first_line = 0;
    uint64_t last_line = 0;
  };

  const Description& describe(const llvm::DIType* type);
  const llvm::DIType* element_of(const llvm::DICompositeType& array);
  void describe_array(const llvm::DICompositeType& array, Description& description);
  void describe_class(const llvm::DICompositeType& type, Description& description);
  void add_constant(std::vector<llvm::Constant*>& constants, llvm::StringRef name, const llvm::DIType* type,
                    uint64_t value);
  llvm::GlobalVariable* declare();
  llvm::Constant* layout_of(const llvm::DIType* type);
  llvm::Constant* define(llvm::GlobalVariable* layout, const Description& description, llvm::Constant* element);
  llvm::Constant* file_constants();

  const Unit& unit_;
  uint64_t next_key_;
  std::map<const llvm::DIType*, Description> descriptions_;
  llvm::DenseMap<const llvm::DIType*, llvm::GlobalVariable*> layouts_;
  // Declared, and not yet defined.
  std::vector<const llvm::DIType*> pending_;
  llvm::Constant* file_constants_ = nullptr;
};

// Without typedefs and qualifiers.
const llvm::DIType* plain_type(const llvm::DIType* type);
std::string path_of(const llvm::DIFile& file);
bool in_users_file(const llvm::DIFile* file);
bool in_our_header(const llvm::DIFile* file);

}  // namespace ascemu::plugin
