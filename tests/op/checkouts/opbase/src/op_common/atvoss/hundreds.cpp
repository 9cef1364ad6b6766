#include "op_common/atvoss/hundreds.h"

int hundreds(int count) { return 100 * count; }
