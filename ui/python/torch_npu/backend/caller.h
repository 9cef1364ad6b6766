#pragma once

// Tells the emulator which line of Python each call comes from.

#include <Python.h>

#include <algorithm>
#include <string>
#include <vector>

#include "isa/host/embedding.h"

namespace ascemu::npu {

inline std::vector<std::string>& library_folders() {
  static auto& folders = *new std::vector<std::string>;
  return folders;
}

inline std::string text_of(PyObject* unicode) {
  PyObject* bytes = PyUnicode_EncodeFSDefault(unicode);
  if (bytes == nullptr) return PyErr_Clear(), "";
  std::string text = PyBytes_AsString(bytes);
  Py_DECREF(bytes);
  return text;
}

// The innermost that is not in PyTorch or in us.
inline int find_line(AscemuPlace* place) {
  if (PyGILState_GetThisThreadState() == nullptr) return 0;
  thread_local std::string file, function;
  const PyGILState_STATE state = PyGILState_Ensure();
  bool found = false;
  PyFrameObject* frame = PyThreadState_GetFrame(PyThreadState_Get());
  while (frame != nullptr) {
    PyCodeObject* code = PyFrame_GetCode(frame);
    file = text_of(code->co_filename);
    found = std::ranges::none_of(library_folders(), [](const std::string& folder) { return file.starts_with(folder); });
    if (found) {
      function = text_of(code->co_name);
      *place = {file.c_str(), function.c_str(), static_cast<uint32_t>(PyFrame_GetLineNumber(frame))};
    }
    PyFrameObject* outer = found ? nullptr : PyFrame_GetBack(frame);
    Py_DECREF(code);
    Py_DECREF(frame);
    frame = outer;
  }
  PyGILState_Release(state);
  return found;
}

// With no folders it stops, as it must before the interpreter does.
inline void locate_calls(const std::vector<std::string>& skipped_folders) {
  if (!skipped_folders.empty()) library_folders() = skipped_folders;
  ascemu_locate_with(skipped_folders.empty() ? nullptr : find_line);
}

}  // namespace ascemu::npu
