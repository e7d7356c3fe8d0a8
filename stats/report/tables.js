"use strict";
const collator = new Intl.Collator("en", { numeric: true });

function numberIn(cell) {
  const text = cell.textContent;
  const nudge = { "<": -0.01, ">": 0.01 }[text[0]] ?? 0;
  return parseFloat(text.replace(/[<>,]/g, "")) + nudge;
}

function sortBy(table, head) {
  const words = head.classList.contains("words");
  const before = head.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : words;
  for (const other of head.parentNode.children) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const sign = ascending ? 1 : -1;
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first.cells[head.cellIndex], second.cells[head.cellIndex]];
    if (words) return sign * collator.compare(a.textContent, b.textContent);
    const [x, y] = [numberIn(a), numberIn(b)];
    return isNaN(x) - isNaN(y) || sign * (x - y) || 0;
  });
  table.tBodies[0].append(...rows);
}

function filter(table, query, count) {
  const terms = query.toLowerCase().split(/\s+/);
  const rows = [...table.tBodies[0].rows];
  for (const row of rows) {
    const names = [...row.querySelectorAll(".words")].map((cell) => cell.textContent).join("/").toLowerCase();
    row.hidden = !terms.every((term) => names.includes(term));
  }
  count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

for (const figure of document.querySelectorAll(".live figure")) {
  const table = figure.querySelector("table");
  for (const head of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    head.addEventListener("click", () => sortBy(table, head));
  }
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter by names", ariaLabel: "Filter" });
  const count = document.createElement("output");
  input.addEventListener("input", () => filter(table, input.value, count));
  table.parentNode.before(input, count);
  filter(table, "", count);
}
