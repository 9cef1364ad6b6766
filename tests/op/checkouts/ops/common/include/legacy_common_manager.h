#pragma once

#include <dlfcn.h>

namespace Ops::NN {

struct LegacyCommonMgr {
  LegacyCommonMgr();
  ~LegacyCommonMgr();
  static const LegacyCommonMgr& GetInstance();
  void* handle_;
};

}  // namespace Ops::NN
