# Kernels include the same API under many names. The headers that only forward or refuse are made here.
set(generated ${PROJECT_BINARY_DIR}/include/ascemu/generated)
install(DIRECTORY ${generated} DESTINATION include/ascemu)

function(generate_headers line)
  foreach(name ${ARGN})
    file(CONFIGURE OUTPUT ${generated}/${name}.h CONTENT "${line}\n")
  endforeach()
endfunction()

set(operator_parts
    atomic block_sync cache common conv2d data_copy determine_compute_sync dump_tensor fixpipe gemm limits list_tensor
    mm mm_bitmode proposal scalar set_atomic swap_mem sys_var utils vec_bilinearinterpolation vec_binary
    vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask vec_mulcast
    vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM operator_parts REPLACE ".+" "operator_\\0_intf")
set(struct_parts aipp binary brcb conv2d data_copy fixpipe gather mm proposal transpose unary vdeq)
list(TRANSFORM struct_parts PREPEND struct_)
set(basic_api ${operator_parts} ${struct_parts} base_types basic_intf common cube_intf event log macros operator_intf
              prof_trace_intf reg tensor tpipe type utils vec_intf)
list(TRANSFORM basic_api PREPEND kernel_)
set(register_parts
    addrreg common copy datacopy gather_mask histograms maskreg membar pack struct vec_arange vec_binary
    vec_binary_scalar vec_cmpsel vec_duplicate vec_fused vec_reduce vec_ternary_scalar vec_unary vec_vconv)
list(TRANSFORM register_parts APPEND _intf)
list(APPEND register_parts intf utils)
list(TRANSFORM register_parts PREPEND reg_compute/kernel_reg_compute_)
list(APPEND basic_api ${register_parts} core_mng/roc/kernel_operator_group_barrier_intf)
list(TRANSFORM basic_api PREPEND basic_api/ OUTPUT_VARIABLE in_folder)
set(utilities base/sys_constants base/sys_macros common_types debug/asc_assert debug/asc_dump debug/asc_printf
              debug/asc_time std/algorithm std/tuple std/type_traits std/utility)
list(TRANSFORM utilities PREPEND utils/)
list(TRANSFORM basic_api PREPEND ascendc/basic_api/interface/ OUTPUT_VARIABLE older_paths)
list(TRANSFORM utilities PREPEND include/ OUTPUT_VARIABLE from_the_top)
generate_headers("#include \"isa/include/kernel_operator.h\"" ${basic_api} ${in_folder} ${older_paths} ${utilities}
                 ${from_the_top})
set(std_parts algorithm/max algorithm/min cmath/ceil_align cmath/ceil_division cmath/divide cmath/sqrt
              type_traits/enable_if type_traits/integral_constant type_traits/is_const type_traits/is_integral)
list(TRANSFORM std_parts PREPEND impl/utils/std/)
generate_headers("#include \"isa/include/kernel_operator.h\"\n#include \"isa/kernel/system/std_constants.h\""
                 ${std_parts} utils/std/cmath include/utils/std/cmath)

# For the toolkit, which has one folder of headers.
file(GLOB_RECURSE written CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h)
foreach(header ${written})
  string(REGEX REPLACE "[.]h$" "" name ${header})
  generate_headers("#include \"isa/include/${header}\"" ${name})
endforeach()

generate_headers("#include \"isa/host/acl.h\"" acl/acl_base acl/acl_base_rt acl/error_codes/rt_error_codes)
generate_headers("#include \"isa/include/acl/acl.h\"" acl/acl_rt)
generate_headers("#include \"isa/host/acl_prof.h\"" acl/acl_prof)
generate_headers("#include \"isa/host/rt.h\"" runtime/base runtime/kernel runtime/rt runtime/rt_ffts
                 experiment/runtime/runtime/rt experiment/runtime/runtime/rt_ffts)
generate_headers("#include \"isa/host/embedding.h\"" ascemu)
generate_headers("#include \"isa/host/platform.h\"" platform/platform_ascendc
                 platform/platform_infos_def platform/soc_spec platform_ascendc
                 utils/tiling/platform/platform_ascendc)

function(forward_headers to)
  generate_headers("#include \"isa/${to}.h\"" ${ARGN})
endfunction()

function(forward_library group)
  foreach(folder adv_api/ lib/ tiling/ "")
    list(TRANSFORM ARGN PREPEND ${folder}${group}/ OUTPUT_VARIABLE for_kernels)
    forward_headers(include/kernel_operator ${for_kernels})
    list(TRANSFORM for_kernels APPEND _tiling OUTPUT_VARIABLE for_hosts)
    forward_headers(include/tiling/tiling_api ${for_hosts})
  endforeach()
  foreach(name ${ARGN})
    set(path adv_api/${group}/${name})
    forward_headers(include/kernel_operator lib/${group}/kernel_operator_${name}_intf
                    adv_api/${group}/kernel_operator_${name}_intf ${path}_utils)
    forward_headers(include/tiling/tiling_api ${path}_tiling_intf ${path}_tilingdata)
  endforeach()
endfunction()

forward_library(activation geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2
                softmaxflashv3 softmaxgrad swiglu swish
                simple_softmax softmax_flash softmax_flashv2 softmax_grad)
forward_library(filter dropout)
forward_library(index arithprogression)
forward_library(math acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos
                cosh cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and
                logical_ands logical_not logical_or logical_ors logical_xor philox power rint round sign sin sincos sinh
                tan tanh trunc where xor)
forward_library(normalization batchnorm deepnorm groupnorm layernorm layernormgrad layernormgradbeta normalize rmsnorm
                welfordfinalize layernorm_grad layernorm_grad_beta)
forward_library(pad broadcast pad)
forward_library(quantization antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize)
forward_library(reduce mean reduce reduce_xor_sum sum)
forward_library(select selectwithbytesmask)
forward_library(sort sort topk)
forward_library(transpose confusion_transpose transdata)
forward_headers(include/kernel_operator adv_api/kernel_api adv_api/utils/init_global_memory lib/kernel_api
                utils/init_global_memory lib/sigmoid/kernel_operator_sigmoid_intf quantization/ascend_dequant_utils)
forward_headers(include/kernel_operator adv_api/reduce/reduce_common adv_api/sort/sort_utils_constants
                adv_api/sort/topk_utils_constants adv_api/transpose/transdata_common adv_api/utils/types)
forward_headers(host/opdev_floats opdev/bfloat16 opdev/fp16_t aclnn/opdev/bfloat16 aclnn/opdev/fp16_t)
forward_headers(host/helpers/log utils/context/context_ascendc_log utils/log/asc_cpu_log
                utils/stub/common/debug/stub_log utils/stub/common/debug/stub_util
                utils/tiling/platform/platform_ascendc_log)
forward_headers(include/tiling/tiling_api adv_api/tiling_api tiling/broadcast/broadcast_tiling
                tiling/sort/sort_tiling_intf)

forward_headers(include/graph/types graph/ascend_string graph/ge_error_codes graph/tensor graph/utils/type_utils
                graph/utils/math_util register/register_types utils/extern_math_util)
forward_headers(host/platform_info platform/platform_info platform/platform_info_def)
# Production kernels also reach past the public headers.
forward_headers(include/kernel_operator impl/dav_c220/kernel_operator_reg_others_impl std/algorithm std/tuple
                kernel_pop_stack_buffer lib/std/tuple
                std/type_traits std/utility)
forward_headers(include/tiling/template_argument ascendc/host_api/tiling/template_argument
                utils/tiling/template_argument)
forward_headers(include/lib/matmul_intf adv_api/matmul_intf adv_api/matmul/matmul adv_api/matmul/matmul_intf
                lib/matmul/matmul lib/matmul/matmul_intf adv_api/matmul/constant_tiling adv_api/matmul/matmul_client
                lib/matmul/constant_tiling lib/matrix/matmul/matmul)
forward_headers(library/matmul/config adv_api/matmul/matmul_config adv_api/matmul/tiling lib/matmul/tiling
                lib/matrix/matmul/tiling matmul/matmul_config matmul/tiling)
foreach(folder adv_api lib tiling)
  forward_headers(include/tiling/matmul_tiling ${folder}/matmul/bmm_tiling ${folder}/matmul/matmul_tiling
                  ${folder}/matmul/matmul_tiling_base ${folder}/matmul/matmul_tilingdata)
endforeach()
set(contexts compute_node_info continuous_vector extended_kernel_context infer_datatype_context infer_shape_context
             infer_shape_range_context kernel_context kernel_run_context range runtime_attrs shape storage_format
             storage_shape tensor tiling_context tiling_data tiling_parse_context)
list(TRANSFORM contexts PREPEND runtime/)
list(TRANSFORM contexts PREPEND exe_graph/ OUTPUT_VARIABLE in_folder)
forward_headers(host/op_host ${contexts} ${in_folder} register/device_op_impl_registry register/op_config_registry
                register/op_def register/op_def_registry register/op_impl_kernel_registry register/op_impl_registry
                graph/graph graph/operator register/op_check_register)

set(simt_api asc_bf16 asc_fp16 asc_fp8 asc_simt common_functions device_atomic_functions device_functions
             device_sync_functions device_types device_warp_functions math_constants math_functions vector_functions)
list(TRANSFORM simt_api PREPEND simt_api/)
forward_headers(kernel/simt/c_api ${simt_api})
forward_headers(kernel/simt/groups simt_api/cooperative_groups)
set(simt_parts atomic bessel cast cmp common math print transcendental warp_level)
list(TRANSFORM simt_parts REPLACE ".+" "simt_api/cpp/kernel_simt_\\0_intf")
forward_headers(include/kernel_operator ${simt_parts} simt_api/cpp/kernel_simt_intf simt_api/cpp/kernel_simt_utils)

# Operators name the helpers of their repositories from any folder on the way.
function(forward_helper to)
  foreach(path ${ARGN})
    string(REGEX REPLACE "^op_host/" "" short ${path})
    forward_headers(host/helpers/${to} op_common/${path} ${path} ${short})
  endforeach()
endfunction()

forward_helper(log log/log log/error_code op_host/util/opbase_export)
forward_headers(host/helpers/log base/err_msg base/err_mgr)
forward_headers(host/slog alog_pub base/alog_pub base/dlog_pub base/log_types dlog_pub slog toolchain/slog)
forward_helper(math_util op_host/util/math_util op_kernel/math_util)
forward_helper(platform_util op_host/util/platform_util)
forward_headers(include/op_kernel_platform op_common/op_kernel/platform_util op_kernel/platform_util)
forward_helper(const_util op_host/util/const_util)
forward_helper(shape_util op_host/util/shape_util op_host/infershape_broadcast_util op_host/infershape_elewise_util
               op_host/infershape_reduce_util)
forward_helper(small_floats op_host/util/fp16 op_host/util/bfloat16)
forward_helper(tiling_base op_host/tiling_base_class)
forward_helper(tiling_base_util op_host/tiling_base_util)


# An operator's kernel tests the codes of types and formats in #if, where enumerators do not work.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../host/graph_codes.h)
file(READ ../host/graph_codes.h tables)
string(REGEX MATCHALL "DT_[A-Z0-9_]+, [0-9]+" codes "${tables}")
string(REGEX MATCHALL "X\\(FORMAT_[A-Za-z0-9_]+" formats "${tables}")
foreach(format ${formats})
  list(FIND formats ${format} code)
  list(APPEND codes "${format}, ${code}")
endforeach()
list(TRANSFORM codes REPLACE "^(X\\()?(.+)," "#define \\2")
list(JOIN codes "\n" codes)
generate_headers("${codes}" ascemu_type_codes)

function(refuse_headers what)
  generate_headers("#error \"ascemu does not model ${what}\"" ${ARGN})
endfunction()

set(tensor_api algorithm/copy algorithm/mmad arch/arch arch/cube/copy_op arch/cube/mmad_op arch/vector/copy_op atom/atom
               atom/cube/copy_atom atom/cube/mmad_atom tensor tensor/layout tensor/pointer tensor/tensor utils/utils)
list(TRANSFORM tensor_api PREPEND tensor_api/)
# The user's copy comes last in the search, since the vendor's other headers lie beside it.
foreach(name ${tensor_api} include/tensor_api/tensor)
  generate_headers("#if __has_include_next(<${name}.h>)\n#include_next <${name}.h>\n#else
#error \"ascemu runs your own copy of the tensor API. Clone the vendor's asc-devkit, and \
export CPLUS_INCLUDE_PATH=/path/to/asc-devkit/include:/path/to/asc-devkit. For ops-tensor's, see docs/toolkit.md\"\n#endif" ${name})
endforeach()
set(c_api atomic cache_ctrl cube_compute cube_datamove misc scalar_compute sync sys_var vector_compute vector_datamove)
list(TRANSFORM c_api REPLACE ".+" "\\0/\\0")
foreach(name ${c_api} asc_simd reg_compute/reg_convert reg_compute/reg_load reg_compute/reg_store
             reg_compute/reg_vector utils/enum utils/union utils_intf)
  forward_headers(kernel/c_api/c_api c_api/${name} include/c_api/${name})
endforeach()
set(forward common/conv_common common/conv_forward_config conv3d/conv3d_api conv3d/conv3d_config conv3d/conv3d_intf
            conv3d/conv3d_tiling conv3d/conv3d_tiling_base conv3d/conv3d_tilingdata)
list(TRANSFORM forward PREPEND adv_api/conv/)
set(backward common/conv3d_bp_config_base conv3d_bp_tiling_base)
foreach(part api config intf tiling tiling_base tilingdata)
  list(APPEND backward conv3d_bp_filter_${part} conv3d_bp_input_${part})
endforeach()
list(TRANSFORM backward PREPEND adv_api/conv_backprop/)
refuse_headers("the Conv3D library" ${forward} ${backward})
refuse_headers("CubeResGroupHandle" adv_api/cube_group/cube_group_intf
               basic_api/core_mng/roc/kernel_operator_cube_group_intf)
refuse_headers("ElemwiseFrame" basic_api/op_frame/elemwise_frame)
refuse_headers("ContextBuilder" utils/context/context_builder utils/context/context_builder_impl)
refuse_headers("communication between cards (HCOMM)" adv_api/hcomm/hcomm adv_api/hcomm/hcomm_common
               adv_api/hccl/hccl_common adv_api/hccl/hccl_tiling adv_api/hccl/hccl_tilingdata)
refuse_headers("communication between cards (HCCL, LCCL)" adv_api/hccl/hccl hccl/hccl hccl/hccl_types lib/hccl/hccl lcal)
refuse_headers("the AI CPU" aicpu_api aicpu_api/aicpu_api)
refuse_headers("the acl calls for models, operators and run-time compilation" acl/acl_mdl acl/acl_op
               acl/acl_op_compiler acl/acl_rt_compile)
