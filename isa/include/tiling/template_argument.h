#pragma once

#include "isa/host/graph_codes.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

// A kernel is compiled for the one key that its tiling chose.
#ifdef ASCENDC_TPL_KERNEL

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "isa/host/registry.h"
#include "isa/host/template_arguments.h"

// Host code counts on this.
namespace AscendC {}

// ASCENDC_TPL_SEL may come before or after the declaration.
[[maybe_unused]] static const char* ascemu_template_selections = "";

#define ASCEMU_TPL_DECL(kind, name, bits, ...) \
  ::ascemu::host::TemplateParameter(#name, ::ascemu::host::TemplateKind::kind, bits, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCEMU_TPL_DECL(Dtype, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCEMU_TPL_DECL(DataType, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCEMU_TPL_DECL(Format, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASCEMU_TPL_DECL(Uint, name, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCEMU_TPL_DECL(Bool, name, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASCEMU_TPL_DECL(KernelType, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_DECL(op_type, ...) \
  static ::ascemu::host::TemplateArguments g_tilingDeclareParams(#op_type, ascemu_template_selections, {__VA_ARGS__})

#define ASCENDC_TPL_DTYPE_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_DATATYPE_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_FORMAT_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_UINT_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_BOOL_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) { : type, __VA_ARGS__}
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) { : deterministic, __VA_ARGS__}
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) { : struct, __VA_ARGS__}
#define ASCENDC_TPL_ARGS_SEL(...) @__VA_ARGS__
#define ASCEMU_TPL_TEXT(...) #__VA_ARGS__
#define ASCENDC_TPL_SEL(...) ASCEMU_AT_LOAD = (ascemu_template_selections = ASCEMU_TPL_TEXT(__VA_ARGS__));

#define GET_TPL_TILING_KEY(...) g_tilingDeclareParams.encode({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
