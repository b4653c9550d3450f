// Any text is either refused with an InputError, or gives a report that survives being written and read.
#include <cstdlib>

#include "bench/report/json.hpp"
#include "conformance/model/errors.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace rowbench::suite;
  Report report;
  try {
    report = parse_report({reinterpret_cast<const char*>(bytes), size});
  } catch (const InputError&) {
    return 0;
  }
  const std::string text = to_json_text(report);
  if (to_json_text(parse_report(text)) != text) std::abort();
  return 0;
}
