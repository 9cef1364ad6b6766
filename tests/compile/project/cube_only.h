constexpr int kCubeValue = 20;
