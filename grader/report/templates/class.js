// Sorts and filters the grid of students. Without this script the grid is still complete.
const grid = document.getElementById("grid");
const body = grid.tBodies[0];
const [search, question, verdict, shown] = ["search", "question", "status", "shown"].map(
  (id) => document.getElementById(id),
);
const withoutAccents = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const students = [...body.rows].map((row) => ({
  row,
  name: row.cells[0].firstChild.textContent,
  text: withoutAccents(`${row.cells[0].textContent} ${row.dataset.id}`),
  verdicts: [...row.cells].slice(2).map((cell) => cell.className),
  values: [...row.cells].map((cell) => Number(cell.dataset.value)),
}));

function filter() {
  const wanted = withoutAccents(search.value.trim());
  for (const { row, text, verdicts } of students) {
    const considered = question.value ? [verdicts[question.value]] : verdicts;
    row.hidden = !text.includes(wanted) || (verdict.value && !considered.includes(verdict.value));
  }
  shown.value = `${students.filter(({ row }) => !row.hidden).length} / ${students.length}`;
}

function sortBy(header) {
  const column = header.cellIndex;
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  students.sort(
    (a, b) => sign * (column ? a.values[column] - b.values[column] : collator.compare(a.name, b.name)),
  );
  body.replaceChildren();
  body.append(...students.map(({ row }) => row));
}

for (const header of grid.tHead.rows[0].cells) header.addEventListener("click", () => sortBy(header));
search.parentNode.addEventListener("input", filter);
search.parentNode.hidden = false;
filter();
