#pragma once

#include "isa/shim/tensor.h"
