#include "emu/op/cases/made_up_data.h"

#include <gmock/gmock.h>

#include "emu/op/cases/simple_cases.h"

namespace ascemu::op {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

CaseTensor tensor_of(ge::DataType type, Dims shape) { return {find_element_type(type), std::move(shape)}; }

// For an input of this name and length, beside x[6,4] and y[6,5].
std::vector<Number> values_made_for(const char* name, int64_t count) {
  ops::OpDef definition("Any");
  definition.Input("x").DataType({ge::DT_FLOAT});
  definition.Input(name).DataType({ge::DT_INT32});
  Case call{.inputs = {{tensor_of(ge::DT_FLOAT, {6, 4})}, {tensor_of(ge::DT_INT32, {count})}},
            .outputs = {{tensor_of(ge::DT_FLOAT, {6, 5})}}};
  make_up_data(definition, call);
  EXPECT_EQ(call.guess, std::string("the values of ") + name);
  return call.inputs[1][0].values;
}

TEST(MadeUpData, FitsWhatTheNameOfAnInputSays) {
  EXPECT_THAT(values_made_for("indices", 4), UnorderedElementsAre(0, 1, 2, 3));
  EXPECT_THAT(values_made_for("sortedIndices", 6), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(values_made_for("segment_ids", 8), ElementsAre(0, 0, 1, 1, 2, 2, 3, 3));
  EXPECT_THAT(values_made_for("group_list", 3), ElementsAre(0, 0, 6));
  EXPECT_THAT(values_made_for("output_shape", 2), ElementsAre(6, 5));
  EXPECT_THAT(values_made_for("num_segments", 1), ElementsAre(6));
  EXPECT_THAT(values_made_for("bounds", 1), ElementsAre(4));
  EXPECT_THAT(values_made_for("paddings", 4), ElementsAre(0));
}

TEST(MadeUpData, AListOfOutputsIsAsLongAsItsAttributeSays) {
  ops::OpDef definition("Any");
  definition.Input("x").ParamType(ops::DYNAMIC);
  definition.Output("y").ParamType(ops::DYNAMIC);
  Case call{.inputs = {{tensor_of(ge::DT_FLOAT, {6})}},
            .outputs = {{tensor_of(ge::DT_FLOAT, {2})}},
            .attributes = {{"num_split", "3"}}};
  fill_lists(definition, call);
  EXPECT_EQ(call.inputs[0].size(), 1);
  EXPECT_EQ(call.outputs[0].size(), 3);
}

}  // namespace
}  // namespace ascemu::op
