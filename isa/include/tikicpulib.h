#pragma once

#include "isa/include/kernel_operator.h"
#include "isa/include/securec.h"
#include "isa/shim/op/cpu_mode.h"

// The harness of the vendor's CPU mode. Its programs count on these headers.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>
