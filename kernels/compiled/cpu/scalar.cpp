// The kernels that gain nothing from wider vectors.
#include <compiled/cpu/offer.hpp>
#include <host/canonical_recurrence.hpp>
#include <host/sparse_sum.hpp>

namespace rowbench::compiled {
namespace {

template <class Index, class T>
void add_sparse_sum(Add add) {
  CpuOffer<T, Signed<T>>{add, false, name_of<Index>, {}}("sparse_sum/add", [](const Buffers<Signed<T>>& c) {
    host::SparseSum<Index, Signed<T>> sum({c.shape.rows, c.template in<Index>(0), c.in(1)},
                                          {c.other_rows, c.template in<Index>(2), c.in(3)});
    *c.status = sum.write(c.template out<Index>(0), {c.template out<Index>(1), c.out(2)});
  });
}

template <class... Ts>
void add_sparse_sums(Add add) {
  ((add_sparse_sum<std::int32_t, Ts>(add), add_sparse_sum<std::int64_t, Ts>(add)), ...);
}

template <class T, bool Reverse>
void add_recurrence(Add add) {
  CpuOffer<T>{add, true}(Reverse ? "tuple_scan/reverse_affine_soa" : "tuple_scan/inclusive_affine_soa",
                         [](const Buffers<T>& c) {
                           host::canonical_recurrence(c.shape, c.in(0), c.in(1), c.out(0), c.out(1), Reverse);
                         });
}

}  // namespace

void add_scalar_kernels(Add add) {
  add_sparse_sums<std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t,
                  float, double>(add);
  add_recurrence<float, false>(add);
  add_recurrence<float, true>(add);
  add_recurrence<double, false>(add);
  add_recurrence<double, true>(add);
}

}  // namespace rowbench::compiled
