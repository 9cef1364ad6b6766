#include "tens.h"

int Tens::of(int count) const { return 10 * count; }
