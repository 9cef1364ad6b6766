#pragma once

#include "isa/host/graph_codes.h"
