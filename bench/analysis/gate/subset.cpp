#include "bench/analysis/gate/subset.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "bench/util/regex.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::gate {
namespace {

using Words = std::vector<std::string>;

struct Part {
  const char *flag, *kind;
  Words Subset::*chosen;
};

/// In the order of a case's name.
constexpr std::array<Part, 5> parts{{{"--primitive", "primitive", &Subset::primitives},
                                     {"--variant", "variant", &Subset::variants},
                                     {"--type", "type", &Subset::types},
                                     {"--shape", "shape", &Subset::shapes},
                                     {"--impl", "implementation", &Subset::implementations}}};

/// Empty if the name has too few.
std::string part_of(std::string_view name, std::size_t index) {
  for (; index > 0; --index) {
    const std::size_t slash = name.find('/');
    if (slash == std::string_view::npos) return "";
    name.remove_prefix(slash + 1);
  }
  return std::string(name.substr(0, name.find('/')));
}

void require_known(const Words& chosen, std::size_t index, const Words& names) {
  if (chosen.empty()) return;
  std::set<std::string> known;
  for (const std::string& name : names) known.insert(part_of(name, index));
  known.erase("");
  for (const std::string& word : chosen) {
    if (known.empty())
      throw InputError(fmt::format("these cases have no {}; use --filter", parts[index].kind));
    if (!known.contains(word)) throw unknown_name(parts[index].kind, word, {known.begin(), known.end()});
  }
}

}  // namespace

void Subset::declare(Flags& flags) {
  for (const Part& part : parts) {
    flags.texts({part.flag, "NAME", fmt::format("Only these {}s", part.kind)}, this->*part.chosen,
                Flags::Count::comma_separated);
  }
  flags.text({"--filter", "REGEX", "Only cases whose name holds a match"}, filter);
}

std::function<bool(const std::string&)> Subset::among(const Words& names) const {
  for (std::size_t i = 0; i < parts.size(); ++i) require_known(this->*parts[i].chosen, i, names);
  auto is_chosen = [subset = *this, pattern = Regex(filter)](const std::string& name) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Words& chosen = subset.*parts[i].chosen;
      if (!chosen.empty() && !contains(chosen, part_of(name, i))) return false;
    }
    return pattern.find(name).has_value();
  };
  if (!names.empty() && std::none_of(names.begin(), names.end(), is_chosen)) {
    throw InputError("the selection matches no case");
  }
  return is_chosen;
}

}  // namespace rowbench::suite::gate
