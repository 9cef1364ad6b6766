set(OP_TILING_INCLUDE ${TOOLKIT}/include ${OPS_DIR}/common/tables) # ${OPS_DIR}/a_comment)
