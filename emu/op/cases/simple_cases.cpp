#include "emu/op/cases/simple_cases.h"

#include <map>

#include "emu/op/cases/made_up_data.h"
#include "emu/op/chip_names.h"
#include "emu/op/combinations.h"

namespace ascemu::op {
namespace {

// How the other inputs are shaped, beside a first input of some shape.
enum class Companion : uint8_t { ByName, Same, LastAxis, One, FirstAxis, SecondAxis, Rows };

// Most tilings of the right rank take these: every axis is the same in some, and the last is whole blocks in all.
const Dims kFirstShapes[] = {{24, 160},   {4, 8, 64}, {2, 16, 16, 16}, {1056},       {2, 16, 8, 8, 16}, {64, 64},
                             {4, 1, 128}, {2, 64, 4}, {48, 4},         {2, 8, 8, 2}, {48, 3},           {1}};

Companion companion_named(const ops::OpParamDef& input) {
  if (name_has(input.name, "beta1 beta2 epsilon power decay learningrate scalar step") ||
      std::ranges::count(split("lr l1 l2 rho momentum", " "), input.name) != 0) {
    return Companion::One;
  }
  if (name_has(input.name, "gamma beta bias scale zeropoint")) return Companion::LastAxis;
  if (name_has(input.name, "mean rstd")) return Companion::Rows;
  if (holds_indices(input) && name_has(input.name, "ind idx ids label group")) return Companion::FirstAxis;
  return Companion::Same;
}

Dims companion_shape(const Dims& first, Companion companion) {
  switch (companion) {
    case Companion::ByName:
    case Companion::Same: return first;
    case Companion::LastAxis: return {first.back()};
    case Companion::One: return {1};
    case Companion::FirstAxis: return {first.front()};
    case Companion::SecondAxis: return {first[std::min<size_t>(1, first.size() - 1)]};
    case Companion::Rows: {
      Dims rows = first;
      rows.back() = 1;
      return rows;
    }
  }
  return first;
}

// Plain values of each kind, in the order in which they are tried.
std::string made_up_attribute(ops::AttrKind kind, size_t attempt) {
  constexpr EnumArray<ops::AttrKind, std::array<const char*, 3>> kValues{{{"false", "false", "true"},
                                                                          {"1", "0.5", "0.5"},
                                                                          {"1", "0", "2"},
                                                                          {"", "mean", "none"},
                                                                          {"false", "false", "true"},
                                                                          {"1", "0.5", "0.5"},
                                                                          {"1", "1,1", "1,1,1"},
                                                                          {"[[0,0]]", "[[0,0],[0,0]]", "[]"}}};
  return kValues[kind][attempt];
}

// What the name and the tensors of a case suggest, or nothing.
std::optional<std::string> suggested_attribute(const ops::OpAttrDef& attribute, const Case& call, size_t attempt) {
  const bool is_open = attribute.required && !attribute.has_default;
  if (attribute.kind == ops::AttrKind::Int && name_has(attribute.name, "dsttype dtype outtype outputtype")) {
    const ElementType* type = call.outputs.empty() ? nullptr : call.outputs[0][0].type;
    if (type != nullptr && (is_open || attempt > 0)) return std::to_string(type->code);
  }
  if (!is_open) return std::nullopt;
  if (attribute.kind == ops::AttrKind::String && name_has(attribute.name, "layout")) {
    return std::array{"BSH", "BNSD", "TND"}[attempt];
  }
  const bool has_shape = !call.inputs.empty() && !call.inputs[0].empty() && call.inputs[0][0].shape;
  if (attribute.kind != ops::AttrKind::ListInt || !has_shape) return std::nullopt;
  const Dims& shape = *call.inputs[0][0].shape;
  if (name_has(attribute.name, "inputsize")) return fmt::to_string(fmt::join(shape, ","));
  if (!name_has(attribute.name, "ksize kernel stride dilation pad outputsize")) return std::nullopt;
  // For the axes of an image, for all axes, or for both ends of those of an image.
  const size_t plane = std::max<size_t>(shape.size(), 3) - 2;
  const size_t count = std::array{plane, shape.size(), 2 * plane}[attempt];
  const int value = name_has(attribute.name, "pad") ? 0 : name_has(attribute.name, "outputsize") ? 8 : 1;
  return fmt::to_string(fmt::join(std::vector(count, value), ","));
}

struct Recipe {
  Dims first;
  Companion companion;
  bool with_optional;
  bool outputs_are_stated;
  size_t attribute_attempt;
};

Case follow_recipe(const ops::OpDef& definition, Case call, const Recipe& recipe) {
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const ops::OpParamDef& declared = definition.inputs[i];
    if (declared.presence == ops::OPTIONAL && !recipe.with_optional) call.inputs[i].clear();
    for (CaseTensor& tensor : call.inputs[i]) {
      const bool is_like_first = (i == 0 && !declared.read_by_host) || declared.presence == ops::DYNAMIC;
      Companion companion = recipe.companion == Companion::ByName ? companion_named(declared) : recipe.companion;
      if (declared.read_by_host) companion = Companion::One;
      tensor.shape = is_like_first ? recipe.first : companion_shape(recipe.first, companion);
      if (declared.read_by_host) tensor.values = {1};
      if (declared.read_by_host && folded(declared.name).ends_with("dim")) tensor.shape = Dims{};
      if (tensor.shape != recipe.first) call.guess = "the shape of " + declared.name;
    }
  }
  make_up_attributes(definition, recipe.attribute_attempt, call);
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    if (!recipe.outputs_are_stated) continue;
    call.outputs[i][0].shape = recipe.first;
    if (!call.inputs.empty() && call.outputs.size() > 1) call.guess = "the shapes of the outputs";
  }
  make_up_data(definition, call);
  return call;
}

std::vector<Recipe> recipes_for(const ops::OpDef& definition) {
  const bool needs_attributes = std::ranges::any_of(definition.attributes, [](const ops::OpAttrDef& it) {
    return (it.required && !it.has_default) || name_has(it.name, "type");
  });
  const bool has_optional = std::ranges::count(definition.inputs, ops::OPTIONAL, &ops::OpParamDef::presence) > 0;
  std::vector<Recipe> recipes;
  for (const bool outputs_are_stated : {false, true}) {
    for (const Companion companion : {Companion::ByName, Companion::Same, Companion::LastAxis, Companion::One,
                                      Companion::FirstAxis, Companion::SecondAxis}) {
      if (definition.inputs.size() < 2 && companion != Companion::ByName) continue;
      for (size_t attempt = 0; attempt < (needs_attributes ? 3 : 1); ++attempt) {
        for (const Dims& first : kFirstShapes) {
          recipes.push_back({first, companion, false, outputs_are_stated, attempt});
          if (has_optional) recipes.push_back({first, companion, true, outputs_are_stated, attempt});
        }
      }
    }
  }
  return recipes;
}

}  // namespace

void make_up_attributes(const ops::OpDef& definition, size_t attempt, Case& call) {
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    std::optional<std::string> value = suggested_attribute(attribute, call, attempt);
    if (!value && attribute.required && !attribute.has_default) value = made_up_attribute(attribute.kind, attempt);
    if (!value) continue;
    call.attributes.push_back({attribute.name, *value});
    call.guess = "the attribute " + attribute.name;
  }
}

void fill_lists(const ops::OpDef& definition, Case& call) {
  constexpr Number kLongestList = 1024;
  const auto fill = [](const std::deque<ops::OpParamDef>& declared, CaseOperands& operands, size_t count) {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (declared[i].presence != ops::DYNAMIC || operands[i].size() != 1) continue;
      operands[i] = std::vector(count, operands[i][0]);
    }
  };
  for (const Named& attribute : call.attributes) {
    const Number count = parse_number(attribute.value).value_or(0);
    if (!(count > 1 && count <= kLongestList)) continue;
    const std::string name = folded(attribute.name);
    if (name == "n") fill(definition.inputs, call.inputs, static_cast<size_t>(count));
    if (name == "n" || name.starts_with("num")) fill(definition.outputs, call.outputs, static_cast<size_t>(count));
  }
}

std::vector<Case> typed_cases(const ops::OpDef& definition) {
  std::vector<Case> cases;
  for (const std::vector<Combinations::Choice>& row : Combinations(definition).rows()) {
    Case call{.source = "the definition"};
    std::vector<std::string> names;
    for (size_t i = 0; i < row.size(); ++i) {
      const ElementType* type = find_element_type(row[i].type);
      if (type == nullptr) call.settle(Outcome::Unsupported, "ascemu does not model " + type_name(row[i].type));
      (i < definition.inputs.size() ? call.inputs : call.outputs).push_back({{.type = type, .format = row[i].format}});
      if (std::ranges::count(names, type_name(row[i].type)) == 0) names.push_back(type_name(row[i].type));
    }
    call.name = fmt::to_string(fmt::join(names, "_"));
    cases.push_back(std::move(call));
  }
  return cases;
}

std::vector<Case> simple_cases(const ops::OpDef& definition, const std::function<bool(Case&)>& accepts, size_t wanted) {
  // A search that fails for a few combinations fails for all. A type of the first input gets two of them.
  constexpr int kMostFruitless = 4;
  constexpr int kTriesForAType = 2;
  std::vector<Recipe> recipes = recipes_for(definition);
  std::vector<Case> typed = typed_cases(definition);
  const auto is_plain = [](const Case& call) {
    return std::ranges::all_of(call.inputs, [](const auto& operand) { return operand[0].format == ge::FORMAT_ND; });
  };
  std::ranges::stable_partition(typed, is_plain);
  std::map<const ElementType*, int> tries;
  std::vector<Case> cases;
  int fruitless = 0;
  for (Case& call : typed) {
    const CaseOperands& side = call.inputs.empty() ? call.outputs : call.inputs;
    if (cases.size() == wanted || fruitless == kMostFruitless) break;
    if (call.settled || side.empty() || tries[side[0][0].type]++ >= kTriesForAType) continue;
    call.name = "simple_" + call.name;
    Case shaped;
    const auto found = std::ranges::find_if(recipes, [&](const Recipe& recipe) {
      shaped = follow_recipe(definition, call, recipe);
      return accepts(shaped);
    });
    if (found == recipes.end()) {
      ++fruitless;
      continue;
    }
    tries[side[0][0].type] = kTriesForAType;
    cases.push_back(std::move(shaped));
    std::rotate(recipes.begin(), found, found + 1);
  }
  return cases;
}

}  // namespace ascemu::op
