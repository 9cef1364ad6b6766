#pragma once

#include "isa/host/securec.h"
#include "isa/include/kernel_operator.h"
#include "isa/op/cpu_mode.h"

// The harness of the vendor's CPU mode. Its programs count on these headers.
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <string>
#include <vector>
