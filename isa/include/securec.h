#pragma once

#include "isa/host/securec.h"
