#pragma once

#include <pthread.h>

namespace ascemu {

// This thread's object for the place that calls this, made by `make`. A thread_local object would be gone when the main
// thread's static destructors launch kernels or free their memory, and a library that dlopen loads has little room.
template <class Make>
auto& per_thread(Make make) {
  using Object = decltype(make());
  thread_local Object* own = nullptr;
  if (own == nullptr) [[unlikely]] {
    static const pthread_key_t key = [] {
      pthread_key_t made = 0;
      pthread_key_create(&made, [](void* object) {
        delete static_cast<Object*>(object);
        own = nullptr;
      });
      return made;
    }();
    own = new Object(make());
    pthread_setspecific(key, own);
  }
  return *own;
}

}  // namespace ascemu
