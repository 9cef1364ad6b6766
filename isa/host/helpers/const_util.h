#pragma once

#include "isa/host/helpers/shape_util.h"

// Host code that includes this names the framework's types through Ops::Base.
namespace Ops::Base {
using namespace ge;
}
