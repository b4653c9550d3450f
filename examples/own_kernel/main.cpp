#include <numeric>

#include <rowbench/suite.hpp>

using namespace rowbench::suite;

void add_warp_scan(Catalog& catalog);

int main(int argc, char** argv) {
  Catalog catalog = Catalog::built_in();
  provide_direct<scan::InclusiveSum>(
      implement<scan::Scan>(
          catalog, {.name = "partial_sum", .processor = Processor::cpu, .promises = {.in_place = true}}),
      Types<float, double>{}, []<class T>(const Arguments& a, Stream, const T* in, T* out) {
        const RowLayout& rows = a.rows();
        for (std::int64_t row = 0; row < rows.count(); ++row)
          std::partial_sum(in + rows.begin(row), in + rows.end(row), out + rows.begin(row));
      });
#ifdef WITH_WARP_SCAN
  add_warp_scan(catalog);
#endif
  return run_program(argc, argv, catalog);
}
