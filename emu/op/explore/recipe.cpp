#include "emu/op/explore/recipe.h"

#include <nlohmann/json.hpp>

#include "emu/op/cases/literal.h"

namespace ascemu::op {
namespace {

using Texts = std::vector<std::string>;

std::string python_tuple(const Texts& items) {
  return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
}

template <class Numbers>
std::string python_numbers(const Numbers& numbers) {
  Texts items;
  for (const auto number : numbers) items.push_back(number_text(number));
  return python_tuple(items);
}

std::string python_text(const std::string& text) {
  const bool is_plain =
      std::ranges::all_of(text, [](unsigned char it) { return it >= ' ' && it != '\'' && it != '\\'; });
  return is_plain ? "'" + text + "'"
                  : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\n") == text.npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

std::string attributes_cell(const ops::OpDef& definition, const Case& call) {
  Texts entries;
  std::vector<std::string> names;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (std::ranges::count(names, name) != 0) return;
    names.push_back(name);
    entries.push_back(fmt::format("{}: {}", python_text(name),
                                  value == "true"    ? "True"
                                  : value == "false" ? "False"
                                  : value == "null"  ? "None"
                                                     : value));
  };
  for (const Named& given : call.attributes) {
    const auto declared = std::ranges::find(definition.attributes, given.name, &ops::OpAttrDef::name);
    const ops::AttrKind kind = declared != definition.attributes.end() ? declared->kind : ops::AttrKind::Int;
    const bool lacks_brackets = kind >= ops::AttrKind::ListBool && !given.value.starts_with('[');
    add(given.name, kind == ops::AttrKind::String ? python_text(given.value)
                    : lacks_brackets              ? "[" + given.value + "]"
                                                  : given.value);
  }
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (call.inputs[i].size() == 1 && !call.inputs[i][0].values.empty())
      add(definition.inputs[i].name, python_numbers(call.inputs[i][0].values));
  }
  for (const Named& keyword : call.keywords) add(keyword.name, keyword.value);
  return entries.empty() ? "" : fmt::format("{{{}}}", fmt::join(entries, ", "));
}

// A row has a default of its own, so the one of `random` is spelled out.
std::string range_entry(const CaseTensor& tensor) {
  if (tensor.range.size() >= 2) return python_numbers(tensor.range);
  return tensor.type != nullptr && is_whole(tensor.type->part) ? "(-100, 100)" : "(-1, 1)";
}

std::string in_place_cell(const ops::OpDef& definition, const Case& call) {
  Texts entries;
  for (size_t output = 0; output < call.outputs.size(); ++output) {
    const Texts shared = values_named(call.in_place, definition.outputs[output].name);
    size_t number = 0;
    for (size_t i = 0; !shared.empty() && i < call.inputs.size() && definition.inputs[i].name != shared[0]; ++i)
      number += std::max<size_t>(call.inputs[i].size(), 1);
    entries.push_back(shared.empty() ? "None" : std::to_string(number));
    entries.insert(entries.end(), std::max<size_t>(call.outputs[output].size(), 1) - 1, "None");
  }
  return call.in_place.empty() ? "" : python_tuple(entries);
}

}  // namespace

std::vector<std::string> op_arguments(const ops::OpDef& definition, const Case& call) {
  OperatorRequest request;
  call.add_arguments(definition, request);
  Texts words;
  const auto add = [&words](const char* option, const std::vector<Named>& values) {
    for (const Named& it : values) words.insert(words.end(), {option, fmt::format("{}={}", it.name, it.value)});
  };
  add("--input", request.inputs);
  add("--output", request.outputs);
  add("--attr", request.attributes);
  add("--in-place", request.in_place);
  return words;
}

std::string table_of_case(const ops::OpDef& definition, const Case& call) {
  Texts headings, cells;
  const auto add = [&](const std::string& heading, const std::string& cell) {
    if (cell.empty()) return;
    headings.push_back(heading);
    cells.push_back(csv_cell(cell));
  };
  // A column is left out if no tensor has an entry.
  const auto add_column = [&](const std::string& heading, bool of_inputs, const auto& entry_of) {
    const CaseOperands& side = of_inputs ? call.inputs : call.outputs;
    Texts entries;
    bool has_any = false;
    for (size_t i = 0; i < side.size(); ++i) {
      Texts list;
      for (const CaseTensor& tensor : side[i]) has_any |= list.emplace_back(entry_of(tensor)) != "None";
      const bool is_list = (of_inputs ? definition.inputs : definition.outputs)[i].presence == ops::DYNAMIC;
      entries.push_back(list.empty() ? "None" : is_list ? python_tuple(list) : list[0]);
    }
    add(heading, has_any ? python_tuple(entries) : "");
  };
  using Entry = std::string;
  const auto format = [](std::optional<ge::Format> it, ge::Format usual) -> Entry {
    return it.value_or(usual) == usual ? "None" : python_text(ge::GetFormatName(*it));
  };
  const auto limit = [](std::optional<double> it) -> Entry { return it ? fmt::to_string(*it) : "None"; };
  add("testcase_name", call.name);
  add("op_name", definition.op_type);
  for (const bool of_inputs : {true, false}) {
    const std::string side = of_inputs ? "input" : "output";
    add_column(side + "_shapes", of_inputs,
               [](const CaseTensor& it) { return python_numbers(it.shape.value_or(Dims{})); });
    add_column(side + "_dtypes", of_inputs,
               [](const CaseTensor& it) -> Entry { return it.type != nullptr ? python_text(it.type->name) : "None"; });
    add_column(side + "_formats", of_inputs, [&](const CaseTensor& it) { return format(it.format, ge::FORMAT_ND); });
    add_column(side + "_ori_formats", of_inputs,
               [&](const CaseTensor& it) { return format(it.origin_format, it.format); });
    add_column(side + "_ori_shapes", of_inputs, [](const CaseTensor& it) -> Entry {
      return it.origin_shape && it.origin_shape != it.shape ? python_numbers(*it.origin_shape) : "None";
    });
  }
  add("attributes", attributes_cell(definition, call));
  add_column("input_data_ranges", true, range_entry);
  add_column("precision_tolerances", false, [&](const CaseTensor& it) -> Entry {
    return it.tolerance.relative ? python_tuple({limit(it.tolerance.relative), limit(it.outlier_share)}) : "None";
  });
  add_column("absolute_precision", false, [&](const CaseTensor& it) { return limit(it.tolerance.absolute); });
  add("output_inplace_indexes", in_place_cell(definition, call));
  return fmt::format("{}\n{}\n", fmt::join(headings, ","), fmt::join(cells, ","));
}

}  // namespace ascemu::op
