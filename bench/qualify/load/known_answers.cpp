#include "bench/qualify/load/known_answers.hpp"

#include <fmt/format.h>

#include "conformance/check/staged_call.hpp"
#include "conformance/model/errors.hpp"
#include "reference/known_answers.hpp"

namespace rowbench::suite::load {
namespace {

Case case_for(const Catalog& catalog, const Device& device, Type type, std::int64_t items) {
  const Primitive& scan = catalog.primitive("scan");
  const Workload workload{&scan, &scan.variant("inclusive_sum"), type,
                          Shape::parse(fmt::format("1x{}", items))};
  const auto found = std::ranges::find(scan.implementations, device.is_gpu() ? "canonical" : "host_canonical",
                                       &Implementation::name);
  if (found == scan.implementations.end() || !offers(*found, workload))
    throw Skip("this build has no canonical kernel for " + workload.name());
  return {workload, &*found};
}

template <class T>
void check(const Catalog& catalog, Device& device, const reference::KnownAnswer& known,
           KnownAnswers& so_far) {
  const Case subject = case_for(catalog, device, type_of(Tag<T>{}), known.items);
  const Array row(subject.workload.type, known.items);
  std::ranges::copy(reference::fractions<T>(known.items), row.data<T>());
  const Array sums = results_of(subject, {{Operand{RowLayout(1, known.items), {row}}}}, device).front();
  const std::uint64_t digest = reference::digest_of(std::span<const T>(sums.data<T>(), sums.count()));
  if (digest == known.digest<T>()) {
    ++so_far.met;
  } else {
    so_far.misses.push_back(fmt::format("{} gives the digest {:016x}, and not {:016x}", subject.name(),
                                        digest, known.digest<T>()));
  }
}

}  // namespace

KnownAnswers check_known_answers(const Catalog& catalog, Device& device) {
  KnownAnswers answers;
  for (const reference::KnownAnswer& known : reference::known_answers) {
    check<float>(catalog, device, known, answers);
    check<double>(catalog, device, known, answers);
  }
  return answers;
}

}  // namespace rowbench::suite::load
