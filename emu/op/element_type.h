#pragma once

#include <string_view>

#include "emu/data/npy.h"
#include "isa/host/graph_types.h"

namespace ascemu::op {

struct ElementType {
  ge::DataType code;
  // As users and as kernels spell it.
  const char* name;
  const char* spelling;
  NpyType npy;
};

// By either spelling. These give null for a type that we lack.
const ElementType* find_element_type(std::string_view name);
const ElementType* find_element_type(ge::DataType code);
const ElementType* find_element_type(NpyType npy);

}  // namespace ascemu::op
