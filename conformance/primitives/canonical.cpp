// The statement of the canonical order, for each variant that has one.
#include "reference/canonical.hpp"

#include <rowbench/canonical_affine.hpp>

#include "conformance/model/catalog.hpp"
#include "conformance/verify/error_bound.hpp"
#include "reference/arithmetic.hpp"

namespace rowbench::suite {
namespace {

enum class Gives { inclusive, exclusive, totals };

// A form says how a call's items become the values that `Op` combines, and where the results go.

template <class T>
struct Terms {
  using Value = Accumulated<T>;
  using Op = reference::Sum;

  explicit Terms(const Arguments& arguments) : call(arguments) {}

  Value item(std::size_t input, std::int64_t i) const {
    return static_cast<Value>(reference::widen(call.input<T>(input)[i]));
  }
  Value read(std::int64_t i) const { return item(0, i); }
  void write(std::int64_t i, Value value) const { call.output<T>()[i] = static_cast<T>(value); }

  const Arguments& call;
};

/// Of the first input and the last.
template <class T>
struct Products : Terms<T> {
  using Terms<T>::Terms;
  Accumulated<T> read(std::int64_t i) const {
    return this->item(0, i) * this->item(this->call.inputs.size() - 1, i);
  }
};

template <class T>
struct Pairs : Terms<T> {
  using Terms<T>::Terms;
  using Value = reference::Pair<Accumulated<T>>;
  using Op = reference::PairSum;

  Value read(std::int64_t i) const { return {this->item(0, i), this->item(1, i)}; }
  void write(std::int64_t i, Value value) const {
    const Arguments& a = this->call;
    const bool is_one_array = a.outputs.size() == 1;
    a.output<T>()[is_one_array ? 2 * i : i] = static_cast<T>(value.first);
    (is_one_array ? a.output<T>()[2 * i + 1] : a.output<T>(1)[i]) = static_cast<T>(value.second);
  }
};

template <class T>
struct Steps : Pairs<T> {
  using Pairs<T>::Pairs;
  using Op = canonical::Affine;
};

/// A reverse scan is a scan of the row's mirror image.
std::int64_t place_in_row(const reference::Rows& rows, std::int64_t row, std::int64_t nth,
                          bool from_row_end) {
  return from_row_end ? rows.end(row) - 1 - nth : rows.begin(row) + nth;
}

template <class Value, class Op>
void scan_by_definition(std::span<Value> row, Op op) {
  reference::canonical_scan(row, op);
}
template <class T>
void scan_by_definition(std::span<reference::Pair<T>> row, canonical::Affine /*op*/) {
  reference::canonical_recurrence(row);
}

template <class Form>
void by_definition(Gives gives, bool from_row_end, const Arguments& call, reference::Rows rows) {
  const Form form(call);
  const typename Form::Op op;
  const typename Form::Value zero{};
  std::vector<typename Form::Value> results;
  for (std::int64_t row = rows.first; row < rows.last; ++row, results.clear()) {
    const std::int64_t length = rows.end(row) - rows.begin(row);
    const auto place = [&](std::int64_t nth) { return place_in_row(rows, row, nth, from_row_end); };
    for (std::int64_t i = 0; i < length; ++i) results.push_back(form.read(place(i)));
    scan_by_definition(std::span(results), op);
    const auto total_of = [&](std::int64_t count) {
      return count == 0 ? zero : op(zero, results[count - 1]);
    };
    if (gives == Gives::totals) form.write(row, total_of(length));
    for (std::int64_t i = 0; i < length && gives != Gives::totals; ++i)
      form.write(place(i), gives == Gives::inclusive ? results[i] : total_of(i));
  }
}

template <template <class> class Form>
void add_order(Variant& variant) {
  const Gives gives = variant.outputs.front().extent == Output::Extent::rows ? Gives::totals
                      : variant.running_sums == reference::Scan::exclusive   ? Gives::exclusive
                                                                             : Gives::inclusive;
  CommonFloats::With<reference::Half>::for_each([&]<class T>(Tag<T> tag) {
    const Type type = type_of(tag);
    if (!variant.reference.contains(type)) return;
    variant.canonical[type] = std::bind_front(by_definition<Form<T>>, gives, variant.from_row_end);
  });
}

}  // namespace

void add_canonical_orders(Primitive& primitive) {
  for (Variant& variant : primitive.variants) {
    if (variant.canonical_terms == CanonicalTerms::items) add_order<Terms>(variant);
    if (variant.canonical_terms == CanonicalTerms::products) add_order<Products>(variant);
    if (variant.canonical_terms == CanonicalTerms::pairs) add_order<Pairs>(variant);
    if (variant.canonical_terms == CanonicalTerms::steps) add_order<Steps>(variant);
  }
}

}  // namespace rowbench::suite
