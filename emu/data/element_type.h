#pragma once

#include <string_view>

#include <optional>
#include "emu/data/npy.h"
#include "isa/host/graph_types.h"
#include "isa/model/dtype.h"

namespace ascemu {

// A type of a tensor's elements, as the framework, users, kernels and NumPy each know it.
struct ElementType {
  ge::DataType code;
  const char* name;
  // What an element is read as. A complex number has two such parts.
  DType part;
  NpyType npy;
  const char* spelling = spelling_of(part);

  int parts() const { return npy.kind == 'c' ? 2 : 1; }
};

// These give null for a type that we lack. A name may be NumPy's or a kernel's, or short as in "bf16", in any case.
const ElementType* find_element_type(std::string_view name);
const ElementType* find_element_type(ge::DataType code);
// NumPy does not tell the small floats apart.
const ElementType* find_element_type(NpyType npy);
const ElementType& element_type_of(DType type);

// What the chip holds it as; nothing for complex128.
std::optional<DType> dtype_of_element(const ElementType& type);

}  // namespace ascemu
