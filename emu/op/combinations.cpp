#include "emu/op/combinations.h"

namespace ascemu::op {
namespace {

using ops::FollowType;
using ops::OpParamDef;

std::vector<size_t> leaders_of(const std::vector<const OpParamDef*>& parameters, FollowType what) {
  std::vector<size_t> leaders;
  for (const OpParamDef* parameter : parameters) {
    const size_t followed = std::ranges::find(parameters, parameter->followed, &OpParamDef::name) - parameters.begin();
    const bool follows = parameter->follows == FollowType::ALL || parameter->follows == what;
    leaders.push_back(follows && followed < leaders.size() ? leaders[followed] : leaders.size());
  }
  return leaders;
}

template <class Value>
std::vector<Value> choices_in_row(const std::vector<Value>& list, bool free, size_t row) {
  return free || list.empty() ? list : std::vector{list[std::min(row, list.size() - 1)]};
}

}  // namespace

bool only_names_axes(ge::Format format) {
  const std::string_view name = ge::GetFormatName(format);
  return name.find_first_not_of("NCDHWL") == name.npos;
}

std::string type_name(ge::DataType type) {
  const ElementType* known = find_element_type(type);
  return known != nullptr ? known->name : ge::TypeUtils::DataTypeToSerialString(type);
}

Combinations::Combinations(const ops::OpDef& definition) : op_type_(definition.op_type) {
  std::vector<const OpParamDef*> parameters;
  for (const auto* side : {&definition.inputs, &definition.outputs}) {
    for (const OpParamDef& parameter : *side) parameters.push_back(&parameter);
  }
  type_leaders_ = leaders_of(parameters, FollowType::DTYPE);
  format_leaders_ = leaders_of(parameters, FollowType::FORMAT);
  size_t rows = 1;
  for (const OpParamDef* parameter : parameters) {
    if (!parameter->free_types) rows = std::max(rows, parameter->types.size());
    if (!parameter->free_formats) rows = std::max(rows, parameter->formats.size());
  }
  rows_.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      const OpParamDef& typed = *parameters[type_leaders_[i]];
      const OpParamDef& formatted = *parameters[format_leaders_[i]];
      if (typed.types.empty()) refuse("the definition of {} gives {} no type", op_type_, typed.name);
      Cell& cell = rows_[row].emplace_back(Cell{choices_in_row(typed.types, typed.free_types, row),
                                                choices_in_row(formatted.formats, formatted.free_formats, row)});
      if (cell.formats.empty()) cell.formats = {ge::FORMAT_ND};
    }
  }
}

template <class Value>
bool Combinations::narrow(size_t parameter, std::vector<Value> Cell::* list, const std::vector<size_t>& leaders,
                          Value value) {
  const auto lacks = [&](const std::vector<Cell>& row) { return std::ranges::count(row[parameter].*list, value) == 0; };
  if (std::ranges::all_of(rows_, lacks)) return false;
  std::erase_if(rows_, lacks);
  for (std::vector<Cell>& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (leaders[i] == leaders[parameter]) row[i].*list = {value};
    }
  }
  return true;
}

void Combinations::prefer(size_t parameter, ge::DataType type) { narrow(parameter, &Cell::types, type_leaders_, type); }

void Combinations::prefer(size_t parameter, ge::Format format) {
  narrow(parameter, &Cell::formats, format_leaders_, format);
}

void Combinations::require(size_t parameter, ge::DataType type, const std::string& label) {
  if (!narrow(parameter, &Cell::types, type_leaders_, type)) {
    const std::vector<std::string> names = type_names(parameter);
    const std::string given = settled_.empty() ? "" : fmt::format(", given {}", fmt::join(settled_, " and "));
    refuse("{} is {}, and {} takes {} there{}{}", label, type_name(type), op_type_, fmt::join(names, " or "), given,
           label.starts_with("--") ? fmt::format("; add :{} to its value to convert it", names[0]) : "");
  }
  settled_.push_back(fmt::format("{} as {}", label, type_name(type)));
}

void Combinations::require(size_t parameter, ge::Format format, const std::string& label) {
  if (narrow(parameter, &Cell::formats, format_leaders_, format)) return;
  if (only_names_axes(format) && narrow(parameter, &Cell::formats, format_leaders_, ge::FORMAT_ND)) return;
  refuse("{} has the format {}, and {} takes {} there", label, ge::GetFormatName(format), op_type_,
         ge::GetFormatName(format_of(parameter)));
}

std::vector<std::vector<Combinations::Choice>> Combinations::rows() const {
  std::vector<std::vector<Choice>> all;
  for (const std::vector<Cell>& row : rows_) {
    size_t steps = 1;
    for (const Cell& cell : row) steps = std::max(steps, cell.types.size());
    for (size_t step = 0; step < steps; ++step) {
      std::vector<Choice>& choices = all.emplace_back();
      for (const Cell& cell : row) choices.push_back({cell.types[step % cell.types.size()], cell.formats.front()});
    }
  }
  return all;
}

std::vector<std::string> Combinations::type_names(size_t parameter) const {
  std::vector<std::string> names;
  for (const std::vector<Cell>& row : rows_) {
    for (const ge::DataType type : row[parameter].types) {
      if (std::ranges::count(names, type_name(type)) == 0) names.push_back(type_name(type));
    }
  }
  return names;
}

}  // namespace ascemu::op
