// Adds sorting and filtering to tables that are complete without it.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

/** A number, a text, or null for a blank cell. */
function keyOf(cell) {
  return "key" in cell.dataset ? Number(cell.dataset.key) : cell.textContent.trim() || null;
}

function sortRows(body, column, direction) {
  const keyed = Array.from(body.rows, (row) => ({ row, key: keyOf(row.cells[column]) }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return (a === null) - (b === null); // Blanks come last, either way.
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

function addSorting(table) {
  const headings = Array.from(table.tHead.rows[0].cells);
  for (const [column, heading] of headings.entries()) {
    const button = element("button", { type: "button", textContent: heading.textContent });
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const ascending = heading.getAttribute("aria-sort") !== "ascending";
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sortRows(table.tBodies[0], column, ascending ? 1 : -1);
    });
  }
}

/** The row's words, without figures or the labels of a chart, joined as the parts of a case's name are. */
function wordsOf(row) {
  const cells = Array.from(row.cells).filter((cell) => !("key" in cell.dataset));
  return cells.map((cell) => cell.textContent).join("/").toLowerCase();
}

function addFilter(table) {
  const rows = Array.from(table.tBodies[0].rows, (row) => ({ row, words: wordsOf(row) }));
  const input = element("input", { type: "search", placeholder: "Filter: every word must match; -word must not" });
  const count = element("output");
  input.setAttribute("aria-label", "Filter the table");

  const filter = () => {
    const terms = input.value.toLowerCase().split(/\s+/);
    for (const { row, words } of rows) {
      row.hidden = !terms.every((term) => (/^-./.test(term) ? !words.includes(term.slice(1)) : words.includes(term)));
    }
    count.textContent = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  };
  input.addEventListener("input", filter);
  filter();

  const bar = element("div", { className: "filter" });
  bar.append(input, count);
  table.parentElement.before(bar);
}

for (const table of document.querySelectorAll(".sortable table")) {
  addSorting(table);
  addFilter(table);
}
