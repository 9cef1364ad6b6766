add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)
add_kernel_sources(
  COMPUTE_UNITS ascend910b
  # AUTO_SYNC false
  OPTIONS "--cce-no-dcache-flush" "-DFROM_CMAKE=1")
