#pragma once

struct TwiceTiling {
  int count;
};
