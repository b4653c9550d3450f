// The build compiles each primitive's gpu.cu several times over, as parts that share out its variants and
// types. That source defines `provide_on_gpu(catalog, variant, type)`.
#pragma once

#include "conformance/primitives/descriptor.hpp"
#include "conformance/primitives/on_gpu.cuh"

namespace rowbench::suite {

/// Registers the built-in implementations of one variant on one type.
template <class P, class V, class T>
struct Offers {
  /// The peers have three types, or a variant's only one: each costs them seconds of compiling.
  static constexpr bool has_peers =
      ROWBENCH_PEERS && (has_type<T>(CommonTypes{}) || std::same_as<typename V::ValueTypes, Types<T>>);
  static constexpr bool is_first = ROWBENCH_PEERS && index_in<V>(typename P::Variants{}) == 0;

  Catalog& catalog;

  /// Adds the implementation, unless another variant or type has.
  Binding<P> binding(Implementation wanted) const {
    for (Implementation& known : catalog.primitive(P::name).implementations) {
      if (known.name == wanted.name) return {known};
    }
    wanted.has_free_finish = true;
    return implement<P>(catalog, std::move(wanted));
  }

  /// By the variant's `run_tuned(variant, rows, execution, buffers...)`.
  void tuned() const {
    provide<V>(binding(tuned_implementation()), Types<T>{}, [](const Arguments& a, auto*... buffers) {
      return library_call(a, [=, rows = device_rows(a)](const Execution& on) {
        return run_tuned(V{}, rows, on, buffers...);
      });
    });
  }

  /// By `prepare(arguments, task_of(variant, buffers...))`.
  template <bool Has = has_peers>
  void peer(const Implementation& wanted, auto prepare) const {
    if constexpr (Has) {
      provide<V>(binding(wanted), Types<T>{},
                 [=](const Arguments& a, auto*... buffers) { return prepare(a, task_of(V{}, buffers...)); });
    }
  }

  template <bool Has = has_peers>
  void peer(const char* name, auto prepare) const {
    peer<Has>(baseline_named(name), prepare);
  }

  /// It also has every type of the first variant.
  void looped(auto prepare) const { peer<has_peers || is_first>("looped", prepare); }
};

/// Part `Index` of `Count`. Bit t of `TypeMask` says whether the build has kernels for `Type` t.
template <int Index, int Count, unsigned TypeMask, class... Vs>
void provide_share(Catalog& catalog, Types<Vs...> variants) {
  variants.for_each([&]<class V>(Tag<V>) {
    AllGpuTypes::for_each([&]<class T>(Tag<T>) {
      // The peers' three types come first, and are dealt in turn; so are the other seven.
      constexpr int place = index_in<T>(AllGpuTypes{}),
                    turn = (place < 3 ? 3 : 7) * index_in<V>(Types<Vs...>{}) + place;
      constexpr bool is_built = (TypeMask >> static_cast<int>(type_of(Tag<T>{})) & 1) != 0;
      if constexpr (!std::derived_from<V, WithoutKernel> && has_type<T>(typename V::ValueTypes{}) &&
                    is_built && turn % Count == Index)
        provide_on_gpu(catalog, V{}, Types<T>{});
    });
  });
}

/// Specialised by the build for each part.
template <int Number>
void provide_part(Catalog& catalog);

}  // namespace rowbench::suite
