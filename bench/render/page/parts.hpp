// What the three pages are built of.
#pragma once

#include <optional>

#include "bench/render/page/html.hpp"
#include "bench/report/origin.hpp"

namespace rowbench::suite::page {

enum class Tone { good, bad, warning, neutral };

/// The top of a page: its answer in a word, what it is about, and its answer in a sentence.
struct Headline {
  Tone tone;
  std::string word, title, summary;
};

/// What a page does not show, a line each.
struct Omissions {
  std::vector<std::string> files;    ///< That could not be read.
  std::vector<std::string> filters;  ///< That the user asked for.
};

struct Section {
  std::string title;
  Html body;  ///< An empty section is left out.
};

/// A whole page. `left_out` has a line for each file that could not be read.
std::string document(const Headline& headline, const Omissions& left_out, const Html& opening,
                     const std::vector<Section>& sections);

Html badge(Tone tone, std::string_view word);

/// A box of the given entries, of which all but the first few are folded away. Empty without entries.
Html notice(Tone tone, std::string_view title, const std::vector<Html>& entries);
/// For a notice: a name, and under it the details.
Html entry(const Html& name, std::string_view details);

/// Of what `qualify` or the telemetry found, the gravest first.
Html health_notice(const std::vector<Health::Finding>& findings);

/// One large figure.
struct Tile {
  std::string label, value, unit, note;
  std::optional<double> percent;  ///< Drawn as a bar.
  Tone tone = Tone::neutral;
};
Html tiles(const std::vector<Tile>& tiles);

Html fact_list(const std::vector<Fact>& facts);

/// A card. Empty if the body is.
Html figure(std::string_view title, std::string_view caption, const Html& body);
/// Cards side by side, as many as fit. Empty without any.
Html grid(const Html& cards);

}  // namespace rowbench::suite::page
