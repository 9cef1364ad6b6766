#pragma once

#include "isa/host/platform.h"
