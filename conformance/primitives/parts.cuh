// The build compiles each primitive's gpu.cu several times over, as parts that share out its variants and
// types. That source defines `provide_on_gpu(catalog, variant, type)`.
#pragma once

#include <compiled/gpu/offer.cuh>

#include "conformance/primitives/descriptor.hpp"
#include "conformance/primitives/on_gpu.cuh"

namespace rowbench::suite {

/// Registers the peers of one variant on one type.
template <class P, class V, class T>
struct Offers {
  static constexpr bool is_only_type = std::same_as<typename V::ValueTypes, Types<T>>;
  /// The peers have three types or fewer, and other layouts for one: each costs them seconds of compiling.
  static constexpr bool has_peers =
      ROWBENCH_PEERS && (std::derived_from<V, FloatPeers> ? std::same_as<T, float>
                                                          : has_type<T>(CommonTypes{}) || is_only_type);
  static constexpr bool peers_have_layouts = std::same_as<T, float>;
  static constexpr bool leads = index_in<V>(typename P::Variants{}) == 0, is_first = ROWBENCH_PEERS && leads;

  Catalog& catalog;

  /// Adds the implementation, unless another variant or type has.
  Binding<P> binding(Implementation wanted) const {
    auto& known = catalog.primitive(P::name).implementations;
    const auto found = std::ranges::find(known, wanted.name, &Implementation::name);
    wanted.has_free_finish = true;
    return found != known.end() ? Binding<P>{*found} : implement<P>(catalog, std::move(wanted));
  }

  /// The same, where this variant and type have just these layouts.
  Binding<P> binding(const Implementation& wanted, const Layouts& layouts) const {
    const Binding<P> bound = binding(wanted);
    bound.implementation.own_layouts[{std::string(V::name), type_of(Tag<T>{})}] = layouts;
    return bound;
  }

  /// `tuned` for a variant that the compiled table lacks, by `run(rows, execution, buffers...)`.
  template <compiled::Reach Most>
  void tuned(auto run) const {
    provide<V>(binding({.name = "tuned", .role = Role::tuned, .promises = usual_promises}, layouts_of(Most)),
               Types<T>{}, [=](const Arguments& a, auto*... buffers) {
                 return library_call(a, [=, call = compiled_call(a)](const Execution& on) {
                   return compiled::with_rows<Most>(
                       call, [&](const auto& rows) { return run(rows, on, buffers...); });
                 });
               });
  }

  /// By `prepare(arguments, task_of(variant, buffers...))`.
  template <bool Has = has_peers>
  void peer(const Implementation& wanted, auto prepare) const {
    if constexpr (Has) {
      provide<V>(binding(wanted, peers_have_layouts ? wanted.layouts : Layouts{}), Types<T>{},
                 [=](const Arguments& a, auto*... buffers) { return prepare(a, task_of(V{}, buffers...)); });
    }
  }

  template <bool Has = has_peers>
  void peer(const char* name, const Layouts& layouts, auto prepare) const {
    Implementation wanted = baseline_named(name);
    wanted.layouts = layouts;
    peer<Has>(wanted, prepare);
  }
  void peer(const char* name, auto prepare) const { peer(name, {}, prepare); }

  /// It also has every type of the first variant.
  void looped(const Layouts& layouts, auto prepare) const {
    peer<has_peers || is_first>("looped", layouts, prepare);
  }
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
      if constexpr (has_type<T>(typename V::ValueTypes{}) && is_built && turn % Count == Index)
        provide_on_gpu(catalog, V{}, Types<T>{});
    });
  });
}

/// Specialised by the build for each part.
template <int Number>
void provide_part(Catalog& catalog);

}  // namespace rowbench::suite
