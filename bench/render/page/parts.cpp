#include "bench/render/page/parts.hpp"

#include <algorithm>
#include <array>

#include "bench/render/page/assets.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

const char* class_of(Tone tone) {
  constexpr std::array names{"good", "bad", "warning", "neutral"};
  return names.at(static_cast<std::size_t>(tone));
}

Html left_out_notice(const std::vector<std::string>& left_out) {
  std::vector<Html> entries(left_out.size());
  std::transform(left_out.begin(), left_out.end(), entries.begin(), text);
  return notice(Tone::warning, count_of(left_out.size(), "file") + " left out of this page", entries);
}

}  // namespace

std::string document(const Headline& headline, const Omissions& left_out, const Html& opening,
                     const std::vector<Section>& sections) {
  Html links;
  std::vector<Html> filters(left_out.filters.size());
  std::ranges::transform(left_out.filters, filters.begin(), text);
  Html body = html(R"(<header class="{}"><p class="verdict">{}</p><div><h1>{}</h1><p>{}</p></div></header>)",
                   class_of(headline.tone), headline.word, headline.title, headline.summary) +
              left_out_notice(left_out.files) + notice(Tone::neutral, "This page is filtered", filters) +
              opening;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Section& section = sections[i];
    if (section.body.empty()) continue;
    links += html(R"(<a href="#section-{}">{}</a>)", i, section.title);
    body += html("\n<section id=\"section-{}\"><h2>{}</h2>{}</section>", i, section.title, section.body);
  }
  // A file's name may hold any bytes.
  return valid_utf8(fmt::format(fmt::runtime(assets::page_html),
                                fmt::arg("title", escaped(headline.word + ": " + headline.title)),
                                fmt::arg("chart_css", assets::chart_css),
                                fmt::arg("page_css", assets::page_css), fmt::arg("links", links.markup()),
                                fmt::arg("body", body.markup()), fmt::arg("table_js", assets::table_js)));
}

Html badge(Tone tone, std::string_view word) {
  return html(R"(<span class="badge {}">{}</span> )", class_of(tone), word);
}

Html notice(Tone tone, std::string_view title, const std::vector<Html>& entries) {
  constexpr std::size_t shown = 6;
  if (entries.empty()) return {};
  Html first, rest;
  for (std::size_t i = 0; i < entries.size(); ++i)
    (i < shown ? first : rest) += html("<li>{}</li>", entries[i]);
  if (!rest.empty()) {
    rest = html("<details><summary>{} more</summary><ul>{}</ul></details>", entries.size() - shown, rest);
  }
  return html(R"(<aside class="notice {}"><h3>{}</h3><ul>{}</ul>{}</aside>)", class_of(tone), title, first,
              rest);
}

Html entry(const Html& name, std::string_view details) {
  return html("<b>{}</b><pre>{}</pre>", name, details);
}

Html health_notice(const std::vector<Health::Finding>& findings) {
  const auto tone_of = [](const Health::Finding& finding) {
    return finding.severity == "faulty" ? Tone::bad : Tone::warning;
  };
  std::vector<Html> entries;
  entries.reserve(findings.size());
  for (const Health::Finding& finding : findings)
    entries.push_back(badge(tone_of(finding), finding.severity) + text(finding.detail));
  return findings.empty() ? Html{}
                          : notice(tone_of(findings.front()), count_of(entries.size(), "finding"), entries);
}

Html tiles(const std::vector<Tile>& tiles) {
  Html all;
  for (const Tile& tile : tiles) {
    const Html bar = tile.percent ? html(R"(<div class="meter"><i style="width:{:.1f}%"></i></div>)",
                                         std::clamp(*tile.percent, 0.0, 100.0))
                                  : Html{};
    all +=
        html(R"(<div class="tile {}"><h3>{}</h3><p class="value">{} <small>{}</small></p>{}<p>{}</p></div>)",
             class_of(tile.tone), tile.label, tile.value, tile.unit, bar, tile.note);
  }
  return html(R"(<div class="tiles">{}</div>)", all);
}

Html fact_list(const std::vector<Fact>& facts) {
  Html all;
  for (const Fact& fact : facts)
    all += html("<div><dt>{}</dt><dd>{}</dd></div>", fact.name,
                fact.is_bad ? html("<mark>{}</mark>", fact.value) : text(fact.value));
  return html(R"(<dl class="facts">{}</dl>)", all);
}

Html figure(std::string_view title, std::string_view caption, const Html& body) {
  if (body.empty()) return {};
  return html("\n<figure><figcaption><h3>{}</h3><p>{}</p></figcaption>{}</figure>", title, caption, body);
}

Html grid(const Html& cards) { return cards.empty() ? cards : html(R"(<div class="grid">{}</div>)", cards); }

}  // namespace rowbench::suite::page
