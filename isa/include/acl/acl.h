#pragma once

#include "isa/host/acl.h"
