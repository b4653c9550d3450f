#include "bench/cases/data_files/matrix_market_banner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "bench/cases/data_files/line_reader.hpp"
#include "bench/cases/data_files/matrix_market.hpp"
#include "bench/cases/data_files/messages.hpp"

namespace rowbench::suite {
namespace {

bool spells(std::string_view word, std::string_view lower_case) {
  return std::equal(word.begin(), word.end(), lower_case.begin(), lower_case.end(),
                    [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a - 'A' + 'a' : a) == b; });
}

template <class Meaning>
Meaning look_up(std::string_view word, std::string_view kind,
                std::initializer_list<std::pair<std::string_view, Meaning>> choices) {
  std::string names;
  for (const auto& [name, meaning] : choices) {
    if (spells(word, name)) return meaning;
    names.append(names.empty() ? "" : ", ").append(name);
  }
  throw InputError(fmt::format("unknown {} {}; the choices are {}", kind, excerpt(word), names));
}

}  // namespace

bool is_matrix_market(std::string_view opening) {
  constexpr std::string_view name = "matrixmarket";
  opening = without_byte_order_mark(opening);
  const std::size_t start = opening.find_first_not_of("% \t\r\n");  // printf leaves one % of the two.
  return start != std::string_view::npos && spells(opening.substr(start, name.size()), name);
}

Banner Banner::parse(std::span<const std::string_view> words) {
  if (words.size() != 5) {
    throw InputError(fmt::format(
        "expected five words, such as '%%MatrixMarket matrix coordinate real general', and found {}",
        words.size()));
  }
  if (!spells(words[1], "matrix")) throw InputError("it holds a " + excerpt(words[1]) + ", not a matrix");
  if (spells(words[3], "complex")) throw InputError("it holds complex numbers; rowbench takes real ones");
  const Banner banner{
      look_up<Layout>(words[2], "format", {{"coordinate", Layout::coordinate}, {"array", Layout::array}}),
      look_up<Field>(words[3], "field",
                     {{"real", Field::real},
                      {"double", Field::real},
                      {"integer", Field::integer},
                      {"unsigned-integer", Field::unsigned_integer},
                      {"pattern", Field::pattern}}),
      look_up<Symmetry>(words[4], "symmetry",
                        {{"general", Symmetry::general},
                         {"symmetric", Symmetry::symmetric},
                         {"skew-symmetric", Symmetry::skew},
                         {"hermitian", Symmetry::symmetric}})};
  if (banner.layout == Layout::array && banner.field == Field::pattern) {
    throw InputError("an array cannot be a pattern");
  }
  return banner;
}

}  // namespace rowbench::suite
