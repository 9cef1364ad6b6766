#include "aclnn/a_header_of_the_toolkit.h"
