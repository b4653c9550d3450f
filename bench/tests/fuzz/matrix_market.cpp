#include "bench/cases/data_files/sparse.hpp"
#include "bench/tests/fuzz/round_trip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace rowbench::suite;
  const std::optional<FileTensor> matrix = test::read_and_write_back(bytes, size);
  if (matrix && matrix->sparse() && !test::is_same_tensor(*matrix, transposed(transposed(*matrix))))
    std::abort();
  return 0;
}
