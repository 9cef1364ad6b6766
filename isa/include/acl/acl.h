#pragma once

#include "isa/host/acl.h"
#include "isa/host/acl_binary.h"
