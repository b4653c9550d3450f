#pragma once

#include <compiled/parts.hpp>

namespace rowbench::compiled {

/// Adds kernels for the CPU on the type T, each as a lambda that captures nothing and takes `Buffers<As>`.
template <class T, class As = T>
struct CpuOffer {
  Add add;
  bool is_canonical = false;
  std::string_view first_type = name_of<T>;
  Reach reach = Reach::strided();

  template <class Run>
  void operator()(std::string_view name, Run /*run*/) const {
    add({{name, name_of<T>, false, is_canonical, first_type}, reach, [](const Call& call, const Execution*) {
           Run{}(Buffers<As>{call});
           return 0;
         }});
  }
};

}  // namespace rowbench::compiled
