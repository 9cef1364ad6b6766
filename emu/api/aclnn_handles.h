#pragma once

#include <memory>
#include <typeindex>

#include "isa/host/aclnn_errors.h"
#include "isa/host/aclnn_objects.h"

// The aclnn objects that are alive, so that a wrong pointer gets an error and not a crash.

namespace ascemu::api {

void keep_handle(const std::shared_ptr<const void>& object, std::type_index type);
bool is_handle(const void* object, std::type_index type);

template <class Object>
Object* new_handle(const std::shared_ptr<Object>& object) {
  keep_handle(object, typeid(Object));
  return object.get();
}

template <class Object>
bool is_live(const Object* object) {
  return is_handle(object, typeid(Object));
}

}  // namespace ascemu::api
