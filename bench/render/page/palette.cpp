#include "bench/render/page/palette.hpp"

#include <array>

#include "conformance/model/names.hpp"

namespace rowbench::suite::page {
namespace {

/// In the order of the colours of chart.css.
constexpr std::array built_in{"tuned",         "thrust",   "cub_by_key",    "cub_offsets",
                              "looped",        "cusparse", "cub_transform", "cub_fixed",
                              "cub_segmented", "host",     "reference"};
constexpr int colours = built_in.size();

/// Paths about the current point: a circle, a square, two triangles, a diamond and a cross.
constexpr std::array shapes{"m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
                            "m-3-3h6v6h-6z",
                            "m0-4.2 4 7h-8z",
                            "m0 4.2 4-7h-8z",
                            "m0-4.2 4.2 4.2-4.2 4.2-4.2-4.2z",
                            "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z"};

}  // namespace

Html Style::marker(double x, double y, bool hollow) const {
  return html(R"(<path class="marker{}" d="M{:.1f} {:.1f}{}"/>)", hollow ? " hollow" : "", x, y,
              shapes.at(shape % shapes.size()));
}

Html Style::sample() const {
  return html(R"(<g {}><path class="line" d="M1 6h22"/>{}</g>)", attribute(), marker(12, 6));
}

Html swatch(const Html& sample) {
  return html(R"(<svg class="swatch" viewBox="0 0 24 12" aria-hidden="true">{}</svg>)", sample);
}

Palette::Palette(const std::vector<std::string>& names) {
  std::vector<int> free;
  for (int colour = 0; colour < colours; ++colour) {
    if (contains(names, built_in.at(colour))) {
      styles_[built_in.at(colour)] = {colour, colour};
    } else {
      free.push_back(colour);
    }
  }
  // Once the colours run out they come round again, each time with another shape.
  int taken = 0;
  for (const std::string& name : names) {
    if (styles_.contains(name)) continue;
    const int turn = taken < std::ssize(free) ? free[taken] : colours + taken - static_cast<int>(free.size());
    styles_[name] = {turn % colours, turn};
    ++taken;
  }
}

Style Palette::operator[](const std::string& name) const {
  const auto found = styles_.find(name);
  return found == styles_.end() ? Style{} : found->second;
}

}  // namespace rowbench::suite::page
