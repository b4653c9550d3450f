// A struct names its JSON fields once, for both writing and reading. json_codec.hpp does those.
#pragma once

#include <algorithm>
#include <string_view>

/// These are always written, as `null` if they are empty, and must be there to be read.
#define ROWBENCH_FIELDS(...) \
  void for_each_field(auto visit) { visit_named(#__VA_ARGS__, visit, __VA_ARGS__); }

/// These are left out if they are empty, and need not be there. A stored format grows only by such fields.
#define ROWBENCH_OPTIONAL_FIELDS(...) \
  void for_each_optional_field(auto visit) { visit_named(#__VA_ARGS__, visit, __VA_ARGS__); }

namespace rowbench::suite {

/// Calls `visit(name, field)` for each field. The names are apart by ", ".
void visit_named(std::string_view names, auto visit, auto&... fields) {
  const auto next_name = [&] {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    return name;
  };
  (visit(next_name(), fields), ...);
}

/// A struct's `number_range` holds for every number within it. These are far wider than any machine's
/// figures, and narrow enough that their products and ratios stay finite.
struct NumberRange {
  double least, most;
};
inline constexpr NumberRange any_figure{0, 1e30}, positive_figure{1, 1e30};

}  // namespace rowbench::suite
