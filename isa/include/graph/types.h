#pragma once

#include "isa/host/graph_types.h"
