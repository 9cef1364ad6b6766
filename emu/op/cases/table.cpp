#include "emu/op/cases/table.h"

#include <cmath>

#include "emu/base/files.h"
#include "emu/op/cases/csv.h"
#include "emu/op/cases/literal.h"
#include "emu/op/chip_names.h"
#include "emu/report/present.h"

namespace ascemu::op {
namespace {

// Generators write this into every row, whatever its type, so it states nothing.
constexpr double kFillerPrecision = 1e-8;
// Where a row leaves an end of a range open.
constexpr Number kUsualRange[] = {-2, 2};

bool is_flat(const Literal& value) { return std::ranges::none_of(value.items, &Literal::is_list); }

// Which tensor of a row: the operand, the place in its list, and the place among all that the shapes column names.
struct TensorPlace {
  size_t operand = 0;
  size_t instance = 0;
  size_t flat = 0;
  bool lists_are_spread = false;
};

// A column may give one entry for all, one for each operand, one for each tensor, or lists within its list. The last
// entry stands for those that are missing.
const Literal& entry_for(const Literal& column, const TensorPlace& place, size_t tensors, bool entries_are_lists) {
  static const Literal kNone;
  const auto is_entry = [&](const Literal& value) { return !value.is_list() || (entries_are_lists && is_flat(value)); };
  const auto item = [](const Literal& list, size_t index) -> const Literal& {
    return list.items.empty() ? kNone : list.items[std::min(index, list.items.size() - 1)];
  };
  if (is_entry(column))
    return column;  // NOLINT(bugprone-return-const-ref-from-parameter): the row outlives its entries
  const bool by_tensor =
      place.lists_are_spread || (column.items.size() == tensors && std::ranges::all_of(column.items, is_entry));
  const Literal& entry = item(column, by_tensor ? place.flat : place.operand);
  return is_entry(entry) ? entry : item(entry, place.instance);
}

std::optional<Dims> dims_of(const Literal& shape) {
  if (shape.kind == Literal::Kind::None || shape.kind == Literal::Kind::Text) return std::nullopt;
  Dims dims;
  for (const Literal& size : shape.is_list() ? shape.items : std::vector{shape}) {
    if (size.kind != Literal::Kind::Integer || size.number < 0 || size.number > INT64_MAX) {
      refuse("{} is not a shape such as (8, 2048)", shape.json());
    }
    dims.push_back(static_cast<int64_t>(size.number));
  }
  return dims;
}

void flatten_numbers(const Literal& value, std::vector<Number>& numbers) {
  if (!value.is_list() && !value.is_number()) refuse("{} is not a number", value.json());
  if (value.is_number()) numbers.push_back(value.number);
  for (const Literal& item : value.items) flatten_numbers(item, numbers);
}

class RowReader {
 public:
  RowReader(const CsvRow& header, const CsvRow& row, const ops::OpDef& definition)
      : header_(header), row_(row), definition_(definition) {}

  std::string text(std::string_view column) const {
    const size_t index = std::ranges::find(header_.cells, column) - header_.cells.begin();
    return index < std::min(header_.cells.size(), row_.cells.size()) ? row_.cells[index] : "";
  }

  bool is_for(const Generation& generation) const {
    bool names_some = false;
    bool names_this = false;
    for (const std::string& word : split(text("soc_series"), "()[],'\" ")) {
      if (word.starts_with('-') && names_generation(word.substr(1), generation)) return false;
      names_some |= !word.starts_with('-') && word != "None";
      names_this |= names_generation(word, generation);
    }
    return names_this || !names_some;
  }

  // Its cells may have moved to other columns, so they do not say whom it is for.
  bool is_malformed() const {
    const auto extra = row_.cells.begin() + static_cast<ptrdiff_t>(std::min(header_.cells.size(), row_.cells.size()));
    return row_.is_unclosed ||
           !std::all_of(extra, row_.cells.end(), [](const std::string& cell) { return cell.empty(); });
  }

  void read(Case& call) {
    if (row_.is_unclosed) refuse("a double quote is never closed");
    if (is_malformed()) {
      refuse("it has {} cells under {} headings; put a cell with commas in double quotes", row_.cells.size(),
             header_.cells.size());
    }
    if (const Literal enabled = cell("is_enabled"); enabled.is_number() && enabled.number == 0) {
      return call.settle(Outcome::Skipped, "the row is not enabled");
    }
    for (const char* column : {"manual_input_binaries", "manual_golden_binaries"}) {
      if (text(column).find_first_of("'\"/") != std::string::npos) {
        return call.settle(Outcome::Skipped, fmt::format("the files of {} are not read", column));
      }
    }
    call.inputs = operands("input", definition_.inputs, input_places_);
    call.outputs = operands("output", definition_.outputs, output_places_);
    within("input_data_ranges", [&](const Literal& ranges) { read_ranges(ranges, call); });
    within("precision_tolerances", [&](const Literal& pairs) { read_tolerances(pairs, call); });
    within("absolute_precision", [&](const Literal& limits) { read_precisions(limits, call); });
    within("attributes", [&](const Literal& attributes) { read_attributes(attributes, call); });
    within("output_inplace_indexes", [&](const Literal& indexes) { read_in_place(indexes, call); });
  }

 private:
  // Of each entry in the shapes column, present or not.
  using Places = std::vector<TensorPlace>;

  template <class Read>
  void within(const std::string& column, Read read) const {
    try {
      read(parse_literal(text(column)));
    } catch (const std::invalid_argument& error) {
      refuse("{}: {}", column, error.what());
    }
  }

  Literal cell(const std::string& column) const {
    Literal value;
    within(column, [&](Literal parsed) { value = std::move(parsed); });
    return value;
  }

  template <class Use>
  static void for_each_tensor(const Literal& column, bool entries_are_lists, const Places& places,
                              CaseOperands& operands, Use use) {
    for (const TensorPlace& place : places) {
      if (place.instance >= operands[place.operand].size()) continue;
      const Literal& entry = entry_for(column, place, places.size(), entries_are_lists);
      if (entry.kind != Literal::Kind::None) use(entry, operands[place.operand][place.instance]);
    }
  }

  static CaseOperands read_shapes(Literal shapes, const std::deque<ops::OpParamDef>& declared, Places& places) {
    const auto is_size = [](const Literal& item) { return item.kind == Literal::Kind::Integer; };
    if (is_size(shapes) || (!shapes.items.empty() && std::ranges::all_of(shapes.items, is_size))) {
      shapes = {.kind = Literal::Kind::List, .items = {shapes}};
    }
    // Older tables spread the tensors of a list among the others.
    const size_t list = std::ranges::find(declared, ops::DYNAMIC, &ops::OpParamDef::presence) - declared.begin();
    const size_t spread = shapes.items.size() - std::min(shapes.items.size(), declared.size());
    if (spread > 0 && list == declared.size()) {
      refuse("it has {} entries, and the definition {}", shapes.items.size(), declared.size());
    }
    CaseOperands operands(declared.size());
    for (size_t i = 0; i < shapes.items.size(); ++i) {
      const size_t operand = i <= list ? i : i - std::min(spread, i - list);
      const Literal& entry = shapes.items[i];
      for (const Literal& shape : is_flat(entry) ? std::vector{entry} : entry.items) {
        places.push_back({operand, operands[operand].size(), places.size(), spread > 0});
        if (shape.kind != Literal::Kind::None) operands[operand].push_back({.shape = dims_of(shape)});
      }
    }
    return operands;
  }

  CaseOperands operands(const std::string& side, const std::deque<ops::OpParamDef>& declared, Places& places) const {
    CaseOperands result(declared.size());
    within(side + "_shapes", [&](const Literal& shapes) {
      const bool is_inferred = shapes.kind == Literal::Kind::None || shapes.kind == Literal::Kind::Text;
      if (is_inferred && side == "input" && !declared.empty()) refuse("the inputs need shapes, such as ((8, 2048),)");
      if (!is_inferred) result = declared.empty() ? result : read_shapes(shapes, declared, places);
      for (size_t i = 0; is_inferred && i < declared.size(); ++i) {
        places.push_back({i, 0, i});
        result[i].emplace_back();
      }
    });
    const auto read = [&](const char* column, bool entries_are_lists, auto use) {
      within(side + column, [&](const Literal& all) { for_each_tensor(all, entries_are_lists, places, result, use); });
    };
    const auto format_of = [](const Literal& name) {
      const ge::Format format = ge::TypeUtils::SerialStringToFormat(name.text);
      if (format == ge::FORMAT_RESERVED) refuse("{} is not a format such as 'ND'", name.json());
      return format;
    };
    read("_dtypes", false, [](const Literal& name, CaseTensor& tensor) {
      tensor.type = find_element_type(
          name.text.starts_with("fp") && name.text.size() == 4 ? "float" + name.text.substr(2) : name.text);
      if (tensor.type == nullptr) refuse("{} is not a type such as 'float16'", name.json());
    });
    read("_formats", false, [&](const Literal& name, CaseTensor& tensor) { tensor.format = format_of(name); });
    read("_ori_formats", false, [&](const Literal& name, CaseTensor& it) { it.origin_format = format_of(name); });
    if (!cell(side + "_ori_shapes").items.empty()) {
      read("_ori_shapes", true, [](const Literal& shape, CaseTensor& tensor) { tensor.origin_shape = dims_of(shape); });
    }
    return result;
  }

  void read_ranges(const Literal& ranges, Case& call) const {
    for (std::vector<CaseTensor>& operand : call.inputs) {
      for (CaseTensor& tensor : operand) tensor.range = {kUsualRange[0], kUsualRange[1]};
    }
    for_each_tensor(ranges, true, input_places_, call.inputs, [](const Literal& range, CaseTensor& tensor) {
      const std::vector<Literal> items = range.is_list() ? range.items : std::vector{range};
      for (size_t i = 0; i < items.size(); ++i) {
        if (items[i].kind == Literal::Kind::None) continue;
        const std::optional<Number> number = items[i].is_number() ? items[i].number : parse_number(items[i].text);
        if (!number) refuse("{} is not a range such as (-1, 1)", range.json());
        (i < 2 ? tensor.range[i] : tensor.range.emplace_back()) = *number;
        if (items.size() == 1) tensor.range[1] = *number;
      }
    });
  }

  static double limit_of(const Literal& limit) {
    if (!limit.is_number() || !(limit.number >= 0)) refuse("{} is not a number from 0 up", limit.json());
    return static_cast<double>(limit.number);
  }

  // Whole numbers are exact whatever a row says of floats, and a share of 1 would compare nothing.
  void read_tolerances(const Literal& pairs, Case& call) const {
    for_each_tensor(pairs, true, output_places_, call.outputs, [](const Literal& pair, CaseTensor& tensor) {
      if (pair.is_list() && pair.items.empty()) return;
      const double relative = limit_of(pair.is_list() ? pair.items[0] : pair);
      const double share = pair.items.size() > 1 ? limit_of(pair.items[1]) : 0;
      if (share >= 1 || (tensor.type != nullptr && is_whole(tensor.type->part))) return;
      tensor.tolerance.relative = relative;
      tensor.outlier_share = share;
    });
  }

  void read_precisions(const Literal& limits, Case& call) const {
    if (limits.is_list() && text("absolute_precision").find_first_of("([") == std::string::npos) {
      refuse("write a decimal point, or put several numbers in parentheses");
    }
    for_each_tensor(limits, false, output_places_, call.outputs, [](const Literal& limit, CaseTensor& tensor) {
      if (limit_of(limit) != kFillerPrecision) tensor.tolerance.absolute = limit_of(limit);
    });
  }

  // A key that names an input gives its values.
  void read_attributes(const Literal& attributes, Case& call) const {
    if (attributes.kind != Literal::Kind::Dict && attributes.kind != Literal::Kind::None) {
      refuse("{} is not a dict such as {{'axis': -1}}", attributes.json());
    }
    for (size_t i = 0; i < attributes.keys.size(); ++i) {
      const std::string& key = attributes.keys[i];
      const Literal& value = attributes.items[i];
      call.keywords.push_back({key, value.json()});
      if (value.kind == Literal::Kind::None) continue;
      const auto is_named = [&](const auto& declared) { return folded(declared.name) == folded(key); };
      const auto attribute = std::ranges::find_if(definition_.attributes, is_named);
      const size_t input = std::ranges::find_if(definition_.inputs, is_named) - definition_.inputs.begin();
      if (attribute != definition_.attributes.end()) {
        call.attributes.push_back({attribute->name, value.kind == Literal::Kind::Text ? value.text : value.json()});
      } else if (input < call.inputs.size() && call.inputs[input].size() == 1) {
        set_values(value, call.inputs[input][0]);
      }
    }
  }

  static void set_values(const Literal& value, CaseTensor& tensor) {
    flatten_numbers(value, tensor.values);
    for (Number& number : tensor.values) {
      if (tensor.type != nullptr && is_whole(tensor.type->part)) number = std::trunc(number);
    }
    const int64_t count = std::ssize(tensor.values);
    if (count != 1 && Tensor{tensor.type, tensor.shape.value_or(Dims{})}.elements() != count) {
      tensor.shape = {count};
      tensor.origin_shape.reset();
    }
  }

  // Both sides count tensors.
  void read_in_place(const Literal& indexes, Case& call) const {
    if (indexes.is_number()) refuse("{} is not a list such as (0,)", indexes.json());
    for (size_t i = 0; i < indexes.items.size() && i < output_places_.size(); ++i) {
      const Literal& index = indexes.items[i];
      if (index.kind == Literal::Kind::None) continue;
      if (index.kind != Literal::Kind::Integer || index.number < 0 || index.number >= input_places_.size()) {
        refuse("{} is not the number of an input", index.json());
      }
      if (output_places_[i].instance != 0) continue;
      call.in_place.push_back({definition_.outputs[output_places_[i].operand].name,
                               definition_.inputs[input_places_[static_cast<size_t>(index.number)].operand].name});
    }
  }

  const CsvRow& header_;
  const CsvRow& row_;
  const ops::OpDef& definition_;
  Places input_places_;
  Places output_places_;
};

}  // namespace

std::vector<Case> read_table(const std::filesystem::path& file, const ops::OpDef& definition,
                             const Generation& generation, bool by_op_name) {
  const std::string shown = display_path(std::filesystem::absolute(file));
  const std::string text = read_file(file);
  const std::vector<CsvRow> rows = read_csv(text, "input_shapes");
  std::vector<Case> cases;
  if (rows.empty()) {
    const bool is_wide = text.find('\0') != text.npos;
    cases.emplace_back(Case{file.stem(), shown})
        .settle(Outcome::BadRow, fmt::format("{}: {}", shown,
                                             is_wide ? "it is not UTF-8 text; save it as CSV in that encoding"
                                                     : "no row has the heading input_shapes"));
  }
  for (size_t i = 1; i < rows.size(); ++i) {
    RowReader reader(rows[0], rows[i], definition);
    if (folded(reader.text("input_shapes")) == "inputshapes") continue;
    const bool is_a_siblings = by_op_name && folded(reader.text("op_name")) != folded(definition.op_type);
    if (!reader.is_malformed() && (!reader.is_for(generation) || is_a_siblings)) continue;
    Case& call = cases.emplace_back(Case{reader.text("testcase_name"), fmt::format("{}:{}", shown, rows[i].line)});
    if (call.name.empty()) call.name = fmt::format("row{}", i);
    try {
      reader.read(call);
    } catch (const std::invalid_argument& error) {
      call.settle(Outcome::BadRow, fmt::format("{}: {}", call.source, error.what()));
    }
  }
  return cases;
}

}  // namespace ascemu::op
