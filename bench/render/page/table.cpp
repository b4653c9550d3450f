#include "bench/render/page/table.hpp"

#include "bench/util/text.hpp"

namespace rowbench::suite::page {

void Table::add(std::vector<Cell> row) {
  row.resize(headings_.size());
  rows_ += html("\n<tr>");
  for (std::size_t i = 0; i < row.size(); ++i) {
    const Html key = row[i].key ? html(R"( data-key="{:.6g}")", *row[i].key) : Html{};
    const Html label = i > 0 && !row[i].content.empty() ? html(R"( data-label="{}")", headings_[i]) : Html{};
    rows_ += html("<td{}{}{}>{}</td>", alignment_of(i), key, label, row[i].content);
  }
  rows_ += html("</tr>");
}

Html Table::render(std::string_view classes) const {
  if (rows_.empty()) return {};
  Html head;
  for (std::size_t i = 0; i < headings_.size(); ++i)
    head += html("<th{}>{}</th>", alignment_of(i), headings_[i]);
  return html(R"(<div class="{}"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)", classes,
              head, rows_);
}

Html Table::alignment_of(std::size_t column) const {
  return alignment_.at(column) == 'r' ? html(R"( class="number")") : Html{};
}

Cell rate_cell(double bytes_per_second) {
  return {text(format_figure(bytes_per_second / 1e9)), bytes_per_second};
}

Cell change_cell(double ratio) { return {text(format_change(ratio)), ratio}; }

}  // namespace rowbench::suite::page
