#include "emu/compile/plugin/type_layouts.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <llvm/ADT/SmallString.h>
#include "emu/base/users_file.h"

namespace ascemu::plugin {
namespace {

namespace dwarf = llvm::dwarf;

constexpr uint64_t kMostArrayCells = 1024;
constexpr uint64_t kMostStructCells = 16384;

TypeForm form_of_encoding(unsigned encoding) {
  if (encoding == dwarf::DW_ATE_boolean) return TypeForm::Bool;
  if (encoding == dwarf::DW_ATE_float) return TypeForm::Float;
  if (encoding == dwarf::DW_ATE_complex_float) return TypeForm::Opaque;
  return encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char ? TypeForm::Signed
                                                                                   : TypeForm::Unsigned;
}

// Those of its base classes too. Of a class that is not the user's, only the public ones unless `all` are wanted.
void collect_members(const llvm::DICompositeType& type, uint64_t start, bool all,
                     std::vector<TypeLayouts::Member>& members) {
  const bool shows_all = all || in_users_file(type.getFile());
  for (const llvm::DINode* node : type.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    if (member == nullptr || member->isStaticMember() || member->isVirtual() || member->isArtificial()) continue;
    if (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance) continue;
    const bool is_public = member->isPublic() || (type.getTag() != dwarf::DW_TAG_class_type && !member->isPrivate() &&
                                                  !member->isProtected());
    if (!shows_all && !is_public) continue;
    const uint64_t offset = start + member->getOffsetInBits();
    const auto* inner = llvm::dyn_cast_or_null<llvm::DICompositeType>(plain_type(member->getBaseType()));
    if (!member->getName().empty()) {
      members.push_back({member->getName(), member->getBaseType(), offset, member->getSizeInBits()});
    } else if (inner != nullptr) {
      collect_members(*inner, offset, all, members);
    }
  }
}

// By their names, at any depth.
void pick_members(const llvm::DICompositeType& type, uint64_t start, llvm::ArrayRef<llvm::StringRef> names,
                  std::vector<TypeLayouts::Member>& picked) {
  std::vector<TypeLayouts::Member> members;
  collect_members(type, start, true, members);
  for (const TypeLayouts::Member& member : members) {
    if (const auto* inner = llvm::dyn_cast_or_null<llvm::DICompositeType>(plain_type(member.type))) {
      pick_members(*inner, member.bit_offset, names, picked);
    } else if (llvm::is_contained(names, member.name)) {
      picked.push_back(member);
    }
  }
}

}  // namespace

const llvm::DIType* plain_type(const llvm::DIType* type) {
  constexpr unsigned kTransparent[] = {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                                       dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_template_alias};
  while (type != nullptr && llvm::is_contained(kTransparent, type->getTag())) {
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  }
  return type;
}

std::string path_of(const llvm::DIFile& file) {
  llvm::SmallString<256> path;
  if (!llvm::sys::path::is_absolute(file.getFilename())) path = file.getDirectory();
  llvm::sys::path::append(path, file.getFilename());
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

bool in_users_file(const llvm::DIFile* file) { return file != nullptr && is_users_file(path_of(*file)); }

bool in_our_header(const llvm::DIFile* file) { return file != nullptr && is_our_header(path_of(*file)); }

TypeLayouts::TypeLayouts(const Unit& unit) : unit_(unit), next_key_(llvm::xxh3_64bits(unit.id)) {}

uint64_t TypeLayouts::cells_of(const llvm::DIType* type) { return describe(type).cells; }

// An array of arrays has one description in the debug information, so its rows get one of their own.
const llvm::DIType* TypeLayouts::element_of(const llvm::DICompositeType& array) {
  const llvm::DINodeArray extents = array.getElements();
  const auto* outer = extents.size() > 1 ? llvm::dyn_cast<llvm::DISubrange>(extents[0]) : nullptr;
  const auto* rows = outer != nullptr ? llvm::dyn_cast_if_present<llvm::ConstantInt*>(outer->getCount()) : nullptr;
  if (rows == nullptr || rows->isZero()) return array.getBaseType();
  llvm::DIBuilder builder(unit_.module);
  const llvm::SmallVector<llvm::Metadata*> inner(extents->op_begin() + 1, extents->op_end());
  return builder.createArrayType(array.getSizeInBits() / rows->getZExtValue(), 0, array.getBaseType(),
                                 builder.getOrCreateArray(inner));
}

void TypeLayouts::describe_array(const llvm::DICompositeType& array, Description& description) {
  const llvm::DIType* element_type = element_of(array);
  const Description& element = describe(element_type);
  if (element.cells == 0 || element.bits == 0) return;
  description.form = TypeForm::Array;
  description.element = element_type;
  description.length = description.bits / element.bits;
  description.recorded = std::min(description.length, std::max<uint64_t>(kMostArrayCells / element.cells, 1));
  description.cells = description.recorded * element.cells;
}

void TypeLayouts::describe_class(const llvm::DICompositeType& type, Description& description) {
  const bool is_local = type.getName().starts_with("LocalTensor<");
  if ((is_local || type.getName().starts_with("GlobalTensor<")) && in_our_header(type.getFile())) {
    description.form = is_local ? TypeForm::LocalTensor : TypeForm::GlobalTensor;
    pick_members(type, 0, {"dataLen", "bufferAddr", "logicPos", "address_", "elements_"}, description.members);
    if (!type.getTemplateParams().empty()) description.element = type.getTemplateParams()[0]->getType();
  } else {
    collect_members(type, 0, false, description.members);
    description.form = TypeForm::Struct;
  }
  for (const Member& member : description.members) description.cells += cells_of(member.type);
  if (description.cells == 0 || description.cells > kMostStructCells) {
    description = {TypeForm::Opaque, description.name, description.bits};
  }
}

const TypeLayouts::Description& TypeLayouts::describe(const llvm::DIType* qualified) {
  const llvm::DIType* type = plain_type(qualified);
  const auto [entry, is_new] = descriptions_.try_emplace(type);
  Description& description = entry->second;
  if (!is_new || type == nullptr) return description;
  description.name = type->getName();
  description.bits = type->getSizeInBits();
  const unsigned tag = type->getTag();
  const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type)) {
    if (description.bits != 0 && description.bits <= 64) description.form = form_of_encoding(basic->getEncoding());
    description.cells = description.form == TypeForm::Opaque ? 0 : 1;
  } else if (tag == dwarf::DW_TAG_pointer_type || tag == dwarf::DW_TAG_reference_type ||
             tag == dwarf::DW_TAG_rvalue_reference_type) {
    description.form = tag == dwarf::DW_TAG_pointer_type ? TypeForm::Pointer : TypeForm::Reference;
    description.element = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
    description.bits = 64;
    description.cells = 1;
  } else if (tag == dwarf::DW_TAG_enumeration_type) {
    description.form =
        describe(composite->getBaseType()).form == TypeForm::Signed ? TypeForm::Signed : TypeForm::Unsigned;
    description.cells = 1;
    for (const llvm::DINode* node : composite->getElements()) {
      const auto& enumerator = llvm::cast<llvm::DIEnumerator>(*node);
      add_constant(description.constants, enumerator.getName(), nullptr, enumerator.getValue().getLimitedValue());
    }
  } else if (tag == dwarf::DW_TAG_array_type) {
    describe_array(*composite, description);
  } else if (composite != nullptr) {
    describe_class(*composite, description);
  }
  return description;
}

void TypeLayouts::add_constant(std::vector<llvm::Constant*>& constants, llvm::StringRef name, const llvm::DIType* type,
                               uint64_t value) {
  constants.push_back(unit_.record({unit_.text(name), layout_of(type), unit_.word(value)}));
}

llvm::GlobalVariable* TypeLayouts::declare() {
  llvm::Type* word = llvm::Type::getInt64Ty(unit_.module.getContext());
  llvm::Type* pointer = llvm::PointerType::getUnqual(unit_.module.getContext());
  llvm::Type* table = llvm::StructType::get(pointer, word);
  return unit_.constant(llvm::Constant::getNullValue(
      llvm::StructType::get(word, word, pointer, word, word, word, pointer, table, table, word, word)));
}

llvm::Constant* TypeLayouts::layout_of(const llvm::DIType* qualified) {
  const llvm::DIType* type = plain_type(qualified);
  if (type == nullptr) return llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(unit_.module.getContext()));
  llvm::GlobalVariable*& layout = layouts_[type];
  if (layout == nullptr) {
    layout = declare();
    pending_.push_back(type);
  }
  return layout;
}

llvm::Constant* TypeLayouts::define(llvm::GlobalVariable* layout, const Description& description,
                                    llvm::Constant* element) {
  std::vector<llvm::Constant*> members;
  for (const Member& member : description.members) {
    llvm::Constant* type = layout_of(member.type);
    if (member.indirect) type = define(declare(), {TypeForm::Reference, "", 64}, type);
    const uint64_t bits = member.indirect ? 64 : member.bits != 0 ? member.bits : describe(member.type).bits;
    members.push_back(unit_.record({unit_.text(member.name), type, unit_.word(member.bit_offset), unit_.word(bits)}));
  }
  layout->setInitializer(
      unit_.record({unit_.word(next_key_++), unit_.word(index_of(description.form)), unit_.text(description.name),
                    unit_.word(description.bits), unit_.word(description.length), unit_.word(description.recorded),
                    element, unit_.table(members), unit_.table(description.constants),
                    unit_.word(description.first_line), unit_.word(description.last_line)}));
  return layout;
}

// A name that stands for several values, in several namespaces or classes, is left out.
llvm::Constant* TypeLayouts::file_constants() {
  if (file_constants_ != nullptr) return file_constants_;
  std::map<llvm::StringRef, std::pair<const llvm::DIType*, uint64_t>> values;
  for (const llvm::DICompileUnit* compiled : unit_.module.debug_compile_units()) {
    for (const llvm::DIGlobalVariableExpression* global : compiled->getGlobalVariables()) {
      const llvm::DIGlobalVariable& variable = *global->getVariable();
      if (!global->getExpression()->isConstant() || !in_users_file(variable.getFile())) continue;
      const std::pair<const llvm::DIType*, uint64_t> value(variable.getType(), global->getExpression()->getElement(1));
      auto& known = values.try_emplace(variable.getName(), value).first->second;
      if (known.second != value.second) known.first = nullptr;
    }
  }
  Description all{TypeForm::Struct};
  for (const auto& [name, value] : values) {
    if (cells_of(value.first) == 1) add_constant(all.constants, name, value.first, value.second);
  }
  return file_constants_ = define(declare(), all, layout_of(nullptr));
}

llvm::Constant* TypeLayouts::frame(TypeForm form, const llvm::Function& code, uint64_t bytes,
                                   llvm::ArrayRef<Member> members) {
  const llvm::DISubprogram& function = *code.getSubprogram();
  Description description{form, function.getName().substr(0, function.getName().find('<')), bytes * 8};
  description.members = members;
  if (form == TypeForm::Call) return define(declare(), description, layout_of(nullptr));
  description.first_line = description.last_line = function.getLine();
  for (const llvm::Instruction& instruction : llvm::instructions(code)) {
    const llvm::DILocation* place = instruction.getDebugLoc();
    if (place != nullptr && place->getFile() == function.getFile())
      description.last_line = std::max<uint64_t>(description.last_line, place->getLine());
  }
  const auto* owner = llvm::dyn_cast_or_null<llvm::DICompositeType>(function.getScope());
  for (const llvm::DITemplateParameterArray parameters :
       {function.getTemplateParams(), owner != nullptr ? owner->getTemplateParams() : nullptr}) {
    for (const llvm::DITemplateParameter* parameter : parameters) {
      const auto* given = llvm::dyn_cast<llvm::DITemplateValueParameter>(parameter);
      const auto* value =
          given != nullptr ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(given->getValue()) : nullptr;
      if (value != nullptr)
        add_constant(description.constants, given->getName(), given->getType(), value->getLimitedValue());
    }
  }
  return define(declare(), description, file_constants());
}

void TypeLayouts::finish() {
  while (!pending_.empty()) {
    const llvm::DIType* type = pending_.back();
    pending_.pop_back();
    llvm::GlobalVariable* layout = layouts_[type];
    const Description& description = describe(type);
    define(layout, description, layout_of(description.element));
  }
}

}  // namespace ascemu::plugin
