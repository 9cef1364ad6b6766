#pragma once

#include "isa/host/op_host.h"

namespace Ops::Base {

// Whether the chip has the register API.
bool IsRegbaseSocVersion(const gert::TilingContext* context);
bool IsRegbaseSocVersion(const gert::TilingParseContext* context);
// A scalar becomes [1].
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
