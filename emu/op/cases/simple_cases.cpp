#include "emu/op/cases/simple_cases.h"

#include <set>

#include "emu/op/combinations.h"

namespace ascemu::op {
namespace {

// How the other inputs are shaped, beside a first input of some shape.
enum class Companion : uint8_t { Same, LastAxis, One, FirstAxis, SecondAxis };

// Most tilings of the right rank take these: every axis is the same in some, and the last is whole blocks in all.
const Dims kFirstShapes[] = {{24, 160}, {4, 8, 64}, {2, 16, 16, 16}, {1056}, {2, 16, 8, 8, 16}, {64, 64}, {1}};

Dims companion_shape(const Dims& first, Companion companion) {
  switch (companion) {
    case Companion::Same: return first;
    case Companion::LastAxis: return {first.back()};
    case Companion::One: return {1};
    case Companion::FirstAxis: return {first.front()};
    case Companion::SecondAxis: return {first[std::min<size_t>(1, first.size() - 1)]};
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

struct Recipe {
  Dims first;
  Companion companion;
  bool with_optional;
  bool outputs_are_stated;
  size_t attribute_attempt;
};

Case follow_recipe(const ops::OpDef& definition, Case call, const Recipe& recipe) {
  make_up_attributes(definition, recipe.attribute_attempt, call);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const ops::OpParamDef& declared = definition.inputs[i];
    if (declared.presence == ops::OPTIONAL && !recipe.with_optional) call.inputs[i].clear();
    for (CaseTensor& tensor : call.inputs[i]) {
      const bool is_like_first = i == 0 || declared.presence == ops::DYNAMIC;
      const Companion companion = declared.read_by_host ? Companion::One : recipe.companion;
      tensor.shape = is_like_first ? recipe.first : companion_shape(recipe.first, companion);
      if (declared.read_by_host) tensor.values = {1};
      if (tensor.shape != recipe.first) call.guess = "the shape of " + declared.name;
    }
  }
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    if (!recipe.outputs_are_stated) continue;
    call.outputs[i][0].shape = recipe.first;
    if (!call.inputs.empty() && call.outputs.size() > 1) call.guess = "the shapes of the outputs";
  }
  make_up_data(definition, call);
  return call;
}

std::vector<Recipe> recipes_for(const ops::OpDef& definition) {
  const bool needs_attributes = std::ranges::any_of(
      definition.attributes, [](const ops::OpAttrDef& it) { return it.required && !it.has_default; });
  const bool has_optional = std::ranges::count(definition.inputs, ops::OPTIONAL, &ops::OpParamDef::presence) > 0;
  std::vector<Recipe> recipes;
  for (const bool outputs_are_stated : {false, true}) {
    for (const Companion companion :
         {Companion::Same, Companion::LastAxis, Companion::One, Companion::FirstAxis, Companion::SecondAxis}) {
      if (definition.inputs.size() < 2 && companion != Companion::Same) continue;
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
    if (!attribute.required || attribute.has_default) continue;
    call.attributes.push_back({attribute.name, made_up_attribute(attribute.kind, attempt)});
    call.guess = "the attribute " + attribute.name;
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
  // A search that fails for a few types fails for all.
  constexpr int kFruitlessTypes = 3;
  std::vector<Recipe> recipes = recipes_for(definition);
  std::vector<Case> typed = typed_cases(definition);
  const auto is_plain = [](const Case& call) {
    return std::ranges::all_of(call.inputs, [](const auto& operand) { return operand[0].format == ge::FORMAT_ND; });
  };
  std::ranges::stable_partition(typed, is_plain);
  std::set<const ElementType*> seen;
  std::vector<Case> cases;
  int fruitless = 0;
  for (Case& call : typed) {
    const CaseOperands& side = call.inputs.empty() ? call.outputs : call.inputs;
    if (cases.size() == wanted || fruitless == kFruitlessTypes) break;
    if (call.settled || side.empty() || !seen.insert(side[0][0].type).second) continue;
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
    cases.push_back(std::move(shaped));
    std::rotate(recipes.begin(), found, found + 1);
  }
  return cases;
}

}  // namespace ascemu::op
