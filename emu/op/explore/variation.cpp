#include "emu/op/explore/variation.h"

#include <cmath>
#include <set>

#include "emu/op/cases/made_up_data.h"
#include "emu/op/cases/simple_cases.h"

namespace ascemu::op {
namespace {

// The standard library's distributions differ between its makers, and a seed must give the same cases everywhere.
bool one_in(uint64_t chances, std::mt19937_64& random) { return random() % chances == 0; }

int64_t any_magnitude(int least_bits, int most_bits, std::mt19937_64& random) {
  const int64_t floor = int64_t{1} << (least_bits + random() % (most_bits - least_bits));
  return floor + static_cast<int64_t>(random() % floor);
}

void set_attribute(const std::string& name, const std::string& value, Case& call) {
  for (std::vector<Named>* list : {&call.attributes, &call.keywords})
    std::erase_if(*list, [&name](const Named& it) { return it.name == name; });
  call.attributes.push_back({name, value});
}

void mix_in_special_values(Case& call) {
  for (std::vector<CaseTensor>& operand : call.inputs) {
    for (CaseTensor& tensor : operand) {
      if (tensor.type == nullptr || !is_float(tensor.type->part) || !tensor.values.empty()) continue;
      if (tensor.range.size() < 2) tensor.range = {-1, 1};
      const auto [least, most] = limits_of(*tensor.type);
      tensor.range.insert(tensor.range.end(), {0, least, most});
      if (bits_of(tensor.type->part) > 8) tensor.range.insert(tensor.range.end(), {INFINITY, -INFINITY, NAN});
      if (call.guess.empty()) call.guess = "special values";
    }
  }
}

}  // namespace

std::vector<Case> at_other_ranks(const ops::OpDef& definition, const Case& seed) {
  const std::vector<const CaseTensor*> tensors = tensors_of(seed);
  if (tensors.empty() || !tensors[0]->shape) return {};
  const Dims& shape = *tensors[0]->shape;
  const auto can_follow = [&shape](const CaseTensor* it) {
    const bool is_stated = !it->values.empty() && !it->is_made_up;
    return it->format == ge::FORMAT_ND && !is_stated && (!it->shape || it->shape == shape || it->shape == Dims{1});
  };
  const auto is_list = [](const ops::OpAttrDef& it) { return it.kind >= ops::AttrKind::ListBool; };
  if (!std::ranges::all_of(tensors, can_follow) || std::ranges::any_of(definition.attributes, is_list)) return {};
  const auto axis = std::ranges::find_if(definition.attributes, [](const ops::OpAttrDef& it) {
    return it.kind == ops::AttrKind::Int && (it.name == "dim" || it.name == "axis");
  });
  const bool has_axis = axis != definition.attributes.end();
  std::vector<Case> cases;
  for (const Dims& other : {Dims{1056}, Dims{24, 160}, Dims{7, 24, 160}}) {
    for (size_t along = 0; other.size() != shape.size() && along < (has_axis ? other.size() : 1); ++along) {
      Case& call = cases.emplace_back(seed);
      for (CaseTensor* tensor : tensors_of(call)) {
        if (tensor->shape == shape) tensor->shape = other;
        tensor->origin_shape.reset();
      }
      if (has_axis) set_attribute(axis->name, std::to_string(along), call);
    }
  }
  return cases;
}

Variations::Variations(const ops::OpDef& definition, const Chip& chip, std::span<const Case> seeds, Number most_bytes)
    : definition_(definition), chip_(chip), seeds_(seeds), most_bytes_(most_bytes), typed_(typed_cases(definition)) {
  std::erase_if(typed_, [](const Case& call) { return call.settled.has_value(); });
  for (const Case& seed : seeds) relations_.emplace_back(seed, seeds);
}

Variation Variations::of_seed(size_t seed) const {
  Variation variation{seed};
  for (const Relations::FreeAxis& axis : relations_[seed].free_axes()) variation.sizes.push_back(axis.size);
  return variation;
}

// At or beside a multiple of something that kernels cut their work by, or the limit of a narrow field.
int64_t Variations::draw_size(const Relations::FreeAxis& axis, std::mt19937_64& random) const {
  const int64_t block = std::max<int64_t>(kBlockBytes / axis.element_bytes, 1);
  const int64_t repeat = block * kBlocksPerRepeat;
  const int64_t tile = chip_.generation.bytes[Space::UB] / axis.element_bytes / (2 + random() % 15) / block * block;
  const int64_t few = 1 + static_cast<int64_t>(random() % 4), cores = chip_.vector_units();
  const int64_t marks[] = {1,         few * block,   few * 16,     few * repeat, few * cores, cores * repeat,
                           tile,      few * tile,    256,          4096,         65536,       256 * repeat,
                           axis.size, 2 * axis.size, 65536 * block};
  int64_t size = one_in(3, random) ? any_magnitude(1, 15, random)
                                   : marks[random() % std::size(marks)] + static_cast<int64_t>(random() % 3) - 1;
  // Many tilings take only sizes as round as those of their own cases.
  if (one_in(4, random)) size = round_up(size, std::min<int64_t>(axis.size & -axis.size, 128));
  return round_up(std::max<int64_t>(size, 1), axis.grain);
}

// One axis keeps the size that was drawn for it, and the others give way until the case is small enough.
void Variations::vary_sizes(Variation& variation, std::mt19937_64& random) const {
  const Relations& relations = relations_[variation.seed];
  const std::vector<Relations::FreeAxis>& axes = relations.free_axes();
  if (axes.empty()) return;
  std::vector<int64_t>& sizes = variation.sizes;
  const size_t chosen = random() % axes.size();
  for (size_t i = 0; i < axes.size(); ++i) {
    if (i == chosen || sizes[i] == 0 || one_in(2, random)) sizes[i] = draw_size(axes[i], random);
  }
  const Number room = std::min<Number>(most_bytes_, any_magnitude(17, 25, random));
  for (;;) {
    const std::optional<Case> call = relations.with_sizes(definition_, sizes);
    if (!call) return;
    std::vector<size_t> others;
    for (size_t i = 0; i < axes.size(); ++i) {
      if (i != chosen && sizes[i] > axes[i].grain) others.push_back(i);
    }
    if (call->bytes() <= (others.empty() ? most_bytes_ : room)) break;
    const size_t cut = others.empty() ? chosen : others[random() % others.size()];
    if (sizes[cut] <= axes[cut].grain) return;
    sizes[cut] = round_up(sizes[cut] / 2, axes[cut].grain);
  }
  if (one_in(40, random)) sizes[chosen] = 0;
}

Variation Variations::vary(Variation parent, std::mt19937_64& random) const {
  const bool has_axes = !parent.sizes.empty();
  vary_sizes(parent, random);
  if (one_in(has_axes ? 5 : 2, random)) parent.types = random();
  if (one_in(8, random)) parent.left_out = random();
  if (one_in(8, random)) parent.attribute = random();
  parent.special_values = one_in(12, random);
  return parent;
}

// Where an attribute names the type of a result, the outputs keep theirs.
void Variations::change_types(uint32_t choice, Case& call) const {
  const bool outputs_stay = std::ranges::any_of(
      definition_.attributes, [](const ops::OpAttrDef& attribute) { return name_has(attribute.name, "type"); });
  const auto fits = [](const CaseOperands& given, const CaseOperands& row, bool same_types) {
    return std::ranges::equal(given, row, [&](const auto& operand, const auto& listed) {
      return operand.empty() || ((operand[0].format == listed[0].format || listed[0].format == ge::FORMAT_ND) &&
                                 (!same_types || operand[0].type == listed[0].type));
    });
  };
  std::vector<const Case*> rows;
  for (const Case& row : typed_) {
    if (fits(call.inputs, row.inputs, false) && fits(call.outputs, row.outputs, outputs_stay)) rows.push_back(&row);
  }
  if (rows.empty() || std::ranges::any_of(tensors_of(call), is_rearranged)) return;
  const Case& row = *rows[choice % rows.size()];
  for (const auto side : {&Case::inputs, &Case::outputs}) {
    for (size_t i = 0; i < (call.*side).size(); ++i) {
      const ElementType* type = (row.*side)[i][0].type;
      for (CaseTensor& tensor : (call.*side)[i]) {
        if (tensor.type == type) continue;
        // A range that suits one kind of number may give nothing but zeros, or overflow, in another.
        if (tensor.type == nullptr || is_whole(tensor.type->part) != is_whole(type->part))
          tensor.is_made_up = tensor.values.empty();
        if (tensor.is_made_up) tensor.range.clear();
        tensor.type = type;
        tensor.tolerance = {};
      }
    }
  }
}

void Variations::leave_out_input(uint32_t choice, Case& call) const {
  std::vector<size_t> optional;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const auto shares_it = [&](const Named& pair) { return pair.value == definition_.inputs[i].name; };
    if (definition_.inputs[i].presence == ops::OPTIONAL && !call.inputs[i].empty() &&
        std::ranges::none_of(call.in_place, shares_it)) {
      optional.push_back(i);
    }
  }
  if (optional.empty()) return;
  const size_t input = optional[choice % optional.size()];
  call.inputs[input].clear();
  // Its documents may ask for it in this mode, although the tiling does not.
  const auto lacks_it = [input](const Case& seed) { return seed.inputs[input].empty(); };
  if (call.guess.empty() && std::ranges::none_of(seeds_, lacks_it))
    call.guess = "a call without " + definition_.inputs[input].name;
}

// A switch is turned, or a word is taken from another case. Numbers are too often tied to the shapes.
void Variations::change_attribute(uint32_t choice, Case& call) const {
  std::set<std::pair<std::string, std::string>> settings;
  for (const ops::OpAttrDef& attribute : definition_.attributes) {
    if (name_has(attribute.name, "trans adj keep format layout")) continue;
    if (attribute.kind == ops::AttrKind::Bool) settings.insert({{attribute.name, "true"}, {attribute.name, "false"}});
    for (const Case& seed : attribute.kind == ops::AttrKind::String ? seeds_ : std::span<const Case>()) {
      for (const std::string& value : values_named(seed.attributes, attribute.name))
        settings.emplace(attribute.name, value);
    }
  }
  for (const Named& given : call.attributes) settings.erase({given.name, given.value});
  if (settings.empty()) return;
  const auto& [name, value] = *std::next(settings.begin(), static_cast<ptrdiff_t>(choice % settings.size()));
  set_attribute(name, value, call);
  if (call.guess.empty()) call.guess = "the attribute " + name;
}

std::optional<Case> Variations::make(const Variation& variation) const {
  std::optional<Case> call = relations_[variation.seed].with_sizes(definition_, variation.sizes);
  if (!call) return call;
  if (variation.types != 0) change_types(variation.types, *call);
  if (variation.left_out != 0) leave_out_input(variation.left_out, *call);
  if (variation.attribute != 0) change_attribute(variation.attribute, *call);
  if (call->bytes() > most_bytes_) return std::nullopt;
  Case filled = *call;
  make_up_data(definition_, filled);
  const std::vector<CaseTensor*> tensors = tensors_of(*call), made_up = tensors_of(filled);
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!tensors[i]->is_made_up) continue;
    *tensors[i] = *made_up[i];
    call->guess = filled.guess;
  }
  if (variation.special_values) mix_in_special_values(*call);
  // A framework seldom lets one get as far as the kernel.
  if (call->has_empty_tensor()) call->guess = "an empty tensor";
  return call;
}

}  // namespace ascemu::op
