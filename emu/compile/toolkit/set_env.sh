# shellcheck shell=bash
# Source this file where a project's instructions name the vendor's set_env.sh.

ASCEND_HOME_PATH=$(dirname "$(readlink -f "${BASH_SOURCE[0]:-$0}")")
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH
export PATH=$ASCEND_HOME_PATH/bin:$PATH
export LD_LIBRARY_PATH=$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export CMAKE_PREFIX_PATH=$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export PYASC_LINKER=$ASCEND_HOME_PATH/bin/ld.aicore
export ASCEND_OPP_PATH=$ASCEND_HOME_PATH/opp

# The stand-in for torch_npu, and the plugin that fails a test on an error.
PYTHONPATH=$(dirname "$ASCEND_HOME_PATH")/python${PYTHONPATH:+:$PYTHONPATH}
export PYTHONPATH
export PYTEST_PLUGINS=ascemu.pytest_plugin${PYTEST_PLUGINS:+,$PYTEST_PLUGINS}
export PYTEST_ADDOPTS="--ascemu ${PYTEST_ADDOPTS-}"
