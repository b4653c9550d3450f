#include "bench/tests/fuzz/round_trip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace rowbench::suite;
  const std::optional<FileTensor> array = test::read_and_write_back(bytes, size);
  if (array && !array->sparse() && array->values.count() != count_items(array->dimensions)) std::abort();
  return 0;
}
