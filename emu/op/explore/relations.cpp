#include "emu/op/explore/relations.h"

#include <map>
#include <numeric>

#include "emu/op/cases/made_up_data.h"

namespace ascemu::op {
namespace {

// An axis this short that no case varies is part of what the tensor means: coordinates, pairs, a kernel's size.
constexpr int64_t kLongestFixedAxis = 4;

// The same operands with the same ranks, and no other choice of axis or mode.
bool is_peer_of(const Case& one, const Case& other) {
  const auto layout = [](const Case& call) {
    std::vector<int64_t> ranks;
    for (const CaseOperands* side : {&call.inputs, &call.outputs}) {
      for (const std::vector<CaseTensor>& operand : *side) {
        for (const CaseTensor& tensor : operand) ranks.push_back(tensor.shape ? std::ssize(*tensor.shape) : -1);
        ranks.push_back(-2);
      }
    }
    return ranks;
  };
  const auto is_alike = [](const Named& a, const Named& b) {
    return a.name == b.name && (a.value == b.value || a.value.find('.') != std::string::npos);
  };
  return layout(one) == layout(other) && std::ranges::equal(one.attributes, other.attributes, is_alike);
}

using Renumbering = std::map<int64_t, int64_t>;

// In "64", "[2, 64]" or "2,64". Text with anything else in it stays as it is.
std::string renumbered(const std::string& text, const Renumbering& changes) {
  if (text.find_first_not_of("0123456789[], -") != text.npos) return text;
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::max(std::min(text.find_first_of("[], ", at), text.size()), at + 1);
    const std::string word = text.substr(at, end - at);
    const auto change = changes.find(std::strtoll(word.c_str(), nullptr, 10));
    result += change != changes.end() ? std::to_string(change->second) : word;
    at = end;
  }
  return result;
}

// An index stays inside each axis that it was inside.
void fit_values(const ops::OpParamDef& declared, const Renumbering& changes, CaseTensor& tensor, Case& call) {
  if (tensor.is_made_up || tensor.type == nullptr || !is_whole(tensor.type->part)) return;
  if (!holds_indices(declared) && tensor.values.empty()) return;
  for (Number& value : tensor.values) {
    const auto change = changes.find(static_cast<int64_t>(value));
    if (change != changes.end() && change->first > kLongestFixedAxis) value = change->second;
  }
  const std::vector<Number> stated = tensor.range;
  for (const auto& [before, after] : changes) {
    for (size_t i = 0; i < stated.size() && after < before; ++i) {
      if (std::abs(stated[i]) > before) continue;
      const Number last = std::max<int64_t>(after - 1, 0);
      tensor.range[i] = std::clamp(tensor.range[i], -last, last);
    }
  }
  if (!declared.read_by_host && call.guess.empty()) call.guess = "the values of " + declared.name;
}

}  // namespace

int64_t Relations::Formula::of(std::span<const int64_t> sizes) const {
  constexpr Number kLargest = 1e15;
  const Number product = std::accumulate(&sizes[first], &sizes[first] + (end - first), Number{1}, std::multiplies());
  return static_cast<int64_t>(std::min(std::ceil(product * times / parts), kLargest)) + more;
}

Relations::Relations(const Case& seed, std::span<const Case> all_seeds) : seed_(seed) {
  const std::vector<const CaseTensor*> tensors = tensors_of(seed);
  if (std::ranges::any_of(tensors, is_rearranged)) return;
  for (const std::vector<CaseTensor>& operand : seed.inputs) input_tensors_ += operand.size();
  std::vector<size_t> order(tensors.size());
  std::iota(order.begin(), order.end(), 0);
  const auto elements = [&](size_t index) {
    const Dims shape = tensors[index]->shape.value_or(Dims{});
    return std::accumulate(shape.begin(), shape.end(), Number{1}, std::multiplies());
  };
  std::ranges::stable_sort(std::span(order).first(input_tensors_), std::greater(), elements);
  for (const size_t tensor : order) {
    for (size_t index = 0; index < tensors[tensor]->shape.value_or(Dims{}).size(); ++index)
      axes_.push_back({tensor, index});
  }
  seed_sizes_ = sizes_in(seed);
  std::vector<std::vector<int64_t>> peers;
  for (const Case& other : all_seeds) {
    if (is_peer_of(seed, other) && !other.has_empty_tensor()) peers.push_back(sizes_in(other));
  }
  for (size_t axis = 0; axis < axes_.size(); ++axis) find_rule(axis, peers);
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const auto follows_it = [&](const Rule& rule) { return rule.formula && rule.formula->first == axis; };
    const bool is_elsewhere = axes_[axis].tensor != axes_[0].tensor && axes_[axis].tensor < input_tensors_;
    has_lone_axis_ |= is_elsewhere && seed_sizes_[axis] > 1 && !rules_[axis].formula && rules_[axis].free &&
                      std::ranges::none_of(rules_, follows_it);
  }
}

std::vector<int64_t> Relations::sizes_in(const Case& call) const {
  const std::vector<const CaseTensor*> tensors = tensors_of(call);
  std::vector<int64_t> sizes;
  sizes.reserve(axes_.size());
  for (const Axis& axis : axes_) sizes.push_back(tensors[axis.tensor]->shape->at(axis.index));
  return sizes;
}

// The plainest first.
std::vector<Relations::Formula> Relations::formulas_for(size_t axis) const {
  std::vector<Formula> formulas;
  formulas.reserve(axis);
  for (size_t other = 0; other < axis; ++other) formulas.push_back({other, other + 1});
  const auto is_of_another = [&](size_t other) { return other < axis && axes_[other].tensor != axes_[axis].tensor; };
  for (size_t first = 0; is_of_another(first); ++first) {
    for (size_t end = first + 2; is_of_another(end - 1) && axes_[end - 1].tensor == axes_[first].tensor; ++end)
      formulas.push_back({first, end});
  }
  for (const int64_t factor : {2, 3, 4, 8, 16, 32, 64, 128}) {
    for (size_t other = 0; is_of_another(other); ++other)
      formulas.insert(formulas.end(), {{other, other + 1, 1, factor}, {other, other + 1, factor}});
  }
  for (size_t other = 0; is_of_another(other); ++other)
    formulas.insert(formulas.end(), {{other, other + 1, 1, 1, 1}, {other, other + 1, 1, 1, -1}});
  return formulas;
}

void Relations::find_rule(size_t axis, const std::vector<std::vector<int64_t>>& peers) {
  Rule& rule = rules_.emplace_back();
  const int64_t size = seed_sizes_[axis];
  if (size <= 1) return;
  const bool never_varies = std::ranges::all_of(peers, [&](const auto& sizes) { return sizes[axis] == size; });
  const bool is_fixed = never_varies && size <= kLongestFixedAxis;
  for (const Formula& formula : formulas_for(axis)) {
    const bool is_equality = formula.end == formula.first + 1 && seed_sizes_[formula.first] == size;
    // An axis of 1 is broadcast.
    const auto holds = [&](const std::vector<int64_t>& sizes) {
      return formula.of(sizes) == sizes[axis] || (is_equality && (sizes[axis] == 1 || sizes[formula.first] == 1));
    };
    if ((is_fixed && !is_equality) || formula.of(seed_sizes_) != size || seed_sizes_[formula.first] <= 1 ||
        !std::ranges::all_of(peers, holds)) {
      continue;
    }
    rule.formula = formula;
    size_t root = formula.first;
    while (rules_[root].formula) root = rules_[root].formula->first;
    const auto is_exact = [&](const auto& sizes) { return sizes[formula.first] % formula.parts == 0; };
    if (rules_[root].free && is_exact(seed_sizes_) && std::ranges::all_of(peers, is_exact)) {
      int64_t& grain = free_[*rules_[root].free].grain;
      grain = std::lcm(grain, std::gcd(seed_sizes_[root], formula.parts * (root == formula.first ? 1 : grain)));
    }
    return;
  }
  const bool is_output = axes_[axis].tensor >= input_tensors_ && input_tensors_ != 0;
  explains_outputs_ = explains_outputs_ && (!is_output || is_fixed);
  if (is_output || (is_fixed && axis != 0)) return;
  const ElementType* type = tensors_of(seed_)[axes_[axis].tensor]->type;
  rule.free = free_.size();
  free_.push_back({size, 1, type != nullptr ? type->npy.bytes : 1});
}

std::optional<Case> Relations::with_sizes(const ops::OpDef& definition, std::span<const int64_t> given) const {
  Case call = seed_;
  const std::vector<CaseTensor*> tensors = tensors_of(call);
  std::vector<int64_t> sizes = seed_sizes_;
  Renumbering changes;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const Rule& rule = rules_[axis];
    sizes[axis] = rule.free ? given[*rule.free] : rule.formula ? rule.formula->of(sizes) : sizes[axis];
    if (sizes[axis] == seed_sizes_[axis]) continue;
    CaseTensor& tensor = *tensors[axes_[axis].tensor];
    if (sizes[axis] < 0 || (tensor.values.size() > 1 && !tensor.is_made_up)) return std::nullopt;
    tensor.shape->at(axes_[axis].index) = sizes[axis];
    tensor.origin_shape.reset();
    changes.emplace(seed_sizes_[axis], sizes[axis]);
  }
  if (changes.empty()) return call;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    for (CaseTensor& tensor : call.inputs[i]) fit_values(definition.inputs[i], changes, tensor, call);
  }
  // A small number in an attribute is an axis or a mode, and not a size.
  std::erase_if(changes, [](const auto& change) { return change.first <= kLongestFixedAxis; });
  for (std::vector<Named>* list : {&call.attributes, &call.keywords}) {
    for (Named& named : *list) {
      if (!name_has(named.name, "type mode seed")) named.value = renumbered(named.value, changes);
    }
  }
  if (has_lone_axis_ && call.guess.empty()) call.guess = "how the shapes are related";
  return call;
}

}  // namespace ascemu::op
