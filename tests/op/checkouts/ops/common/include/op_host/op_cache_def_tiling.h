#pragma once

namespace optiling {

struct BatchmatmulCompileParas {};
struct BatchmatmulRunParas {
  long m, n, k, batch;
  int dtype_a;
};
struct CacheTilingData {
  long tiling_id, m_l0, n_l0, k_l0, kal1_16, kbl1_16, db_al1, db_bl1, batch_dim, m_dim, n_dim;
};

}  // namespace optiling
