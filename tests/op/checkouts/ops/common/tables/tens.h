#pragma once

struct Tens {
  virtual int of(int count) const;
};
