#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/cases/selection.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {

std::vector<const Implementation*> from_files(const Primitive& primitive) {
  std::vector<const Implementation*> own;
  for (const Implementation& implementation : primitive.implementations) {
    if (!implementation.file.empty()) own.push_back(&implementation);
  }
  return own;
}

std::vector<std::string> primitives_in_question(const Catalog& catalog) {
  std::vector<std::string> offered;
  for (const Primitive& primitive : catalog.primitives()) {
    if (!from_files(primitive).empty()) offered.push_back(primitive.name);
  }
  return offered.empty() ? names_of(catalog.primitives()) : offered;
}

bool is_rival(const Implementation& other, const std::vector<const Implementation*>& own) {
  const auto is_on_cpu = [](const Implementation* one) { return one->processor == Processor::cpu; };
  return other.role == Role::tuned || other.role == Role::peer ||
         (other.role == Role::host && std::ranges::any_of(own, is_on_cpu));
}

void keep_what_files_offer(std::vector<Workload>& workloads, const Catalog& catalog) {
  std::map<std::string, std::vector<std::string>>
      idle;  // Each file that has no workload yet, with its kernels.
  for (const Primitive& primitive : catalog.primitives()) {
    for (const Implementation* own : from_files(primitive)) {
      for (const auto& [key, call] : own->calls)
        idle[own->file].push_back(fmt::format("{}/{}/{}", primitive.name, key.first, name_of(key.second)));
    }
  }
  if (idle.empty()) return;
  std::erase_if(workloads, [&](const Workload& workload) {
    std::vector<const Implementation*> able = from_files(*workload.primitive);
    std::erase_if(able, [&](const Implementation* own) { return !offers(*own, workload); });
    for (const Implementation* own : able) idle.erase(own->file);
    return able.empty();
  });
  if (idle.empty()) return;
  throw InputError(
      fmt::format("{} takes none of the selected cases; it offers {}, on the shapes that it describes",
                  idle.begin()->first, fmt::join(idle.begin()->second, ", ")));
}

}  // namespace rowbench::suite
