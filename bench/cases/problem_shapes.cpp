#include <algorithm>

#include "bench/cases/suites.hpp"

namespace rowbench::suite {

/// A kernel may take all of an axis at once, so those are not much longer than its author had in mind.
std::vector<std::int64_t> longest_axes(const Definition& problem) {
  std::vector<std::int64_t> longest(problem.axes.size(), 1200);
  for (const std::string& shape : problem.shapes) {
    std::ranges::transform(longest, problem.shape_named(shape).sizes, longest.begin(),
                           [](std::int64_t most, std::int64_t size) { return std::max(most, 2 * size); });
  }
  return longest;
}

std::vector<SuiteEntry> problem_entries(const Definition& problem, Purpose purpose) {
  std::vector<SuiteEntry> entries;
  const auto add = [&](const std::string& shape) { entries.push_back({shape, SuiteEntry::Breadth::all}); };
  if (purpose == Purpose::checking && !problem.has_own_inputs) {
    const std::vector<std::int64_t> longest = longest_axes(problem);
    std::vector<std::int64_t> odd(longest.size());
    for (std::size_t axis = 0; axis < odd.size(); ++axis)
      odd[axis] = 3 + 2 * static_cast<std::int64_t>(axis % 3);
    const auto add_with = [&](std::size_t axis, std::int64_t size) {
      std::vector<std::int64_t> sizes = odd;
      sizes[axis] = size;
      add(name_of_sizes(sizes));
    };
    add(name_of_sizes(odd));
    // Along an axis of 128, arrays end on a multiple of 256 bytes, and so can lie against unmapped pages.
    for (std::size_t axis = 0; axis < odd.size(); ++axis) {
      for (const std::int64_t size : {std::int64_t{1}, std::int64_t{128}, longest[axis] / 2 + 1})
        add_with(axis, size);
    }
  }
  std::ranges::for_each(problem.shapes, add);
  return entries;
}

}  // namespace rowbench::suite
