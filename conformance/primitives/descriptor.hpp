// A descriptor is a struct that says all there is to say of one variant.
#pragma once

#include <tuple>
#include <utility>

#include "conformance/model/names.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite {

/// `reference<T>(rows, inputs..., outputs...)` is the specification, and its pointers are the variant's
/// buffers. It may take the whole `Arguments` in place of `reference::Rows`. `describe()` gives the outputs'
/// names and extents, the example and the flags of a `Variant`. Pointers to const are inputs, `T` follows the
/// case's type, and any other type is fixed. `draw(oracle)` writes the inputs: `draw_summands` and
/// `draw_extremes` serve most, and `write_formula` takes any function of the index. The rest is optional:
///
///     bound(oracle), or bound<T>(rows, inputs..., bounds...)    without either, results must be equal
///     patterns                                                   the further ones that `draw` knows
///     reads_every_item                                           whether no implementation can skip an input
///     running_sums                                               their kind, if `monotone` applies
///     widens_integers                                            whether `apply` does, as NumPy's sums do
///     canonical_terms                                            what a canonical order combines
///     answer(oracle)                                             lets the GPU check its own results
///     host<T>(rows, inputs..., outputs...)                       the implementation `host`
///
/// A bound is an `Accumulated<T>`. The patterns of `draw_summands` are `oracle::term_patterns`. If only the
/// NaNs and infinities of `draw` give the same results in any grouping, name `Pattern::special` among them.
///
/// With `answer`, gigabytes cost milliseconds, and the variant has cases with the `gpu` modifiers. Write it
/// with `fold_rows` or `for_each_index` and functors marked ROWBENCH_ANYWHERE, in a source that is compiled
/// as CUDA. It sees one chunk at a time: `oracle.rows()` says which, a `View` takes indices in the whole
/// array, and `fold_rows` carries an open row into the next.
template <class V>
concept Descriptor = requires(Oracle& oracle) {
  { V::name } -> std::convertible_to<std::string_view>;
  typename V::ValueTypes;
  { V::describe() } -> std::same_as<Variant>;
  V::draw(oracle);
  typename std::void_t<decltype(&V::template reference<float>)>;
};

template <class V>
concept HasOracleBound = requires(Oracle& oracle) {
  V::bound(oracle);
};

template <class V>
concept HasCanonicalOrder = requires {
  V::canonical_terms;
};

/// The base of a built-in descriptor whose peers are compiled for `f32` alone.
struct FloatPeers {};

/// Whether a list holds T, or the host's twin of it.
template <class T, class... Ts>
constexpr bool has_type(Types<Ts...>) {
  return ((type_of(Tag<Ts>{}) == type_of(Tag<T>{})) || ...);
}

template <class T, class List>
inline constexpr bool is_in = index_in<T>(List{}) < List::count;

/// A primitive is a struct with a `name` and a list of `Variants`.
template <class V, class P>
concept VariantOf = Descriptor<V> && is_in<V, typename P::Variants>;

/// The pointers that a function of a descriptor takes.
template <class Function>
struct Buffers;
template <class Rows, class... Elements>
struct Buffers<void (*)(Rows, Elements*...)> {
  static constexpr std::size_t inputs = (std::is_const_v<Elements> + ...);
  static constexpr std::array types{type_of(Tag<std::remove_const_t<Elements>>{})...};

  template <class Function, class... First>
  static constexpr bool suit = std::invocable<const Function&, First..., Elements*...>;

  /// Returns `function(first..., pointers...)`.
  template <class Function, class... First>
  static auto pass(const Function& function, const Arguments& a, const First&... first) {
    return pass_each(std::index_sequence_for<Elements...>{}, function, a, first...);
  }

  /// It is no lambda, in which nvcc 12.4 would expand only the first of `Elements`.
  template <std::size_t... I, class Function, class... First>
  static auto pass_each(std::index_sequence<I...> /*each*/, const Function& function, const Arguments& a,
                        const First&... first) {
    return function(first..., static_cast<Elements*>(I < inputs ? const_cast<void*>(a.inputs[I])
                                                                : a.outputs[I - inputs])...);
  }

  static const Rows& choose(const Arguments& a, const reference::Rows& part) {
    return std::get<const std::decay_t<Rows>&>(std::tie(a, part));
  }
};

template <class V, class T>
using BuffersOf = Buffers<decltype(&V::template reference<T>)>;

/// A function of a descriptor as a RowFunction.
template <auto Function>
void on_rows(const Arguments& a, reference::Rows part) {
  Buffers<decltype(Function)>::pass(Function, a, Buffers<decltype(Function)>::choose(a, part));
}

/// An implementation of the primitive P.
template <class P>
struct Binding {
  Implementation& implementation;
};

/// Throws InputError if its name is taken.
template <class P>
Binding<P> implement(Catalog& catalog, Implementation implementation) {
  return {catalog.primitive(P::name).implement(std::move(implementation))};
}

/// The variant has the type T, and `Function` takes `First...` and then the variant's buffers.
template <class Function, class V, class T, class... First>
concept TakesBuffersOf =
    has_type<T>(typename V::ValueTypes{}) && BuffersOf<V, T>::template suit<Function, First...>;

/// Offers V for each of `Ts`, through `prepare(arguments, inputs..., outputs...)`, which returns a Call.
template <class V, class P, class... Ts, class PrepareTyped>
requires VariantOf<V, P> &&
    (TakesBuffersOf<PrepareTyped, V, Ts, const Arguments&>&&...) void provide(Binding<P> binding,
                                                                              Types<Ts...> types,
                                                                              PrepareTyped prepare) {
  binding.implementation.provide(std::string(V::name), types, [=]<class T>(Tag<T>, const Arguments& a) {
    return BuffersOf<V, T>::pass(prepare, a, a);
  });
}

/// As `provide`, for a function `run(arguments, stream, inputs..., outputs...)` that needs no preparation.
template <class V, class P, class... Ts, class Run>
requires VariantOf<V, P> &&
    (TakesBuffersOf<Run, V, Ts, const Arguments&, Stream>&&...) void provide_direct(Binding<P> binding,
                                                                                    Types<Ts...> types,
                                                                                    Run run) {
  binding.implementation.provide_direct(
      std::string(V::name), types,
      [=]<class T>(Tag<T>, const Arguments& a, Stream stream) { BuffersOf<V, T>::pass(run, a, a, stream); });
}

/// What a descriptor has for one type; null where it has nothing.
struct TypedFunctions {
  using Function = void (*)(const Arguments&, reference::Rows);
  Type type;
  Function reference, bound = nullptr, host = nullptr;
};

template <class V, class T>
TypedFunctions functions_of() {
  TypedFunctions functions{type_of(Tag<T>{}), on_rows<&V::template reference<T>>};
  if constexpr (!std::integral<T> && !HasOracleBound<V>) {
    if constexpr (requires { typename std::void_t<decltype(&V::template bound<T>)>; })
      functions.bound = on_rows<&V::template bound<T>>;
  }
  if constexpr (requires { typename std::void_t<decltype(&V::template host<T>)>; })
    functions.host = on_rows<&V::template host<T>>;
  return functions;
}

/// `buffers` has the type of each input and output, unless that follows the workload's.
void add_variant(Primitive& primitive, Variant variant, const std::vector<std::optional<Type>>& buffers,
                 const std::vector<TypedFunctions>& functions);

template <Descriptor V, class... Ts>
void add_variant(Primitive& primitive, Types<Ts...>) {
  Variant variant = V::describe();
  variant.name = V::name;
  std::vector<std::optional<Type>> buffers(BuffersOf<V, float>::types.begin(),
                                           BuffersOf<V, float>::types.end());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] != BuffersOf<V, double>::types[i]) buffers[i].reset();
  }
  variant.outputs.resize(buffers.size() - BuffersOf<V, float>::inputs);
  if constexpr (requires { V::patterns; })
    variant.more_patterns.assign(V::patterns.begin(), V::patterns.end());
  if constexpr (requires { V::reads_every_item; }) variant.reads_every_item = V::reads_every_item;
  if constexpr (requires { V::running_sums; }) variant.running_sums = V::running_sums;
  if constexpr (requires { V::widens_integers; }) variant.widens_integers = V::widens_integers;
  if constexpr (HasCanonicalOrder<V>) variant.canonical_terms = V::canonical_terms;
  variant.oracle.draw = [](Oracle& oracle) { V::draw(oracle); };
  if constexpr (requires(Oracle & oracle) { V::answer(oracle); })
    variant.oracle.answer = [](Oracle& oracle) { V::answer(oracle); };
  if constexpr (HasOracleBound<V>) variant.oracle.bound = [](Oracle& oracle) { V::bound(oracle); };
  add_variant(primitive, std::move(variant), buffers, {functions_of<V, Ts>()...});
}

/// Completes a primitive with the name and the variants of P.
template <class P>
Primitive declare(Primitive primitive) {
  primitive.name = P::name;
  P::Variants::for_each([&]<class V>(Tag<V>) { add_variant<V>(primitive, typename V::ValueTypes{}); });
  if (primitive.headline_variant.empty()) primitive.headline_variant = primitive.variants.front().name;
  return primitive;
}

}  // namespace rowbench::suite
