// MathJax cannot break a fraction or a root, so one that is wider than its column is scaled to fit.
// One that is displayed can scroll, and does so rather than become illegible.
function fitFormulas() {
  const formulas = [...document.querySelectorAll("article mjx-math")];
  for (const formula of formulas) formula.style.fontSize = "";
  const scales = formulas.map((formula) => {
    const column = formula.closest(".formula, div.math, li, dd, p, article");
    return (column.clientWidth - 4) / formula.getBoundingClientRect().width;
  });
  formulas.forEach((formula, n) => {
    const percent = Math.max(Math.floor(98 * scales[n]), formula.closest(".math-wrapper") ? 60 : 0);
    if (scales[n] > 0 && scales[n] < 1) formula.style.fontSize = `${percent}%`;
  });
}

// With no node, all is lit again.
function lightGraph(graph, node) {
  const name = node?.dataset.id;
  const edges = [...graph.querySelectorAll(".edge")];
  const own = edges.filter(({ dataset }) => [dataset.from, dataset.to].includes(name));
  const near = own.flatMap(({ dataset }) => [dataset.from, dataset.to]);
  graph.classList.toggle("pointed", Boolean(node));
  for (const part of graph.querySelectorAll(".node, .edge")) {
    part.classList.toggle("lit", own.includes(part) || near.includes(part.dataset.id));
  }
}

// A finger cannot point, so its first tap lights a node and its second follows the link.
function enliven(graph) {
  let tapped = null;
  for (const node of graph.querySelectorAll(".node")) {
    for (const event of ["mouseenter", "focusin"]) node.addEventListener(event, () => lightGraph(graph, node));
    for (const event of ["mouseleave", "focusout"]) node.addEventListener(event, () => lightGraph(graph, null));
    node.addEventListener("click", (click) => {
      if (click.pointerType !== "touch" || tapped === node) return;
      click.preventDefault();
      lightGraph(graph, (tapped = node));
    });
  }
  const centre = graph.querySelector(".here")?.getBoundingClientRect(), frame = graph.getBoundingClientRect();
  if (centre) graph.scrollLeft = centre.x + centre.width / 2 - frame.x - frame.width / 2;
}

// The pages of a number of the paper, however it is spelled: `numbering.items_spelled` in Python.
function pagesSpelled(text) {
  const words = text.replace("§", "section").replace(/^\s*\(([\w.]+)\)\s*$/, "eq $1");
  const key = words.toLowerCase().replace(/[^a-z0-9]/g, "");
  return Object.hasOwn(SPELLINGS, key) ? SPELLINGS[key].map((item) => HITS[item]) : [];
}

// A number of the paper may stand among other words.
const NUMBER = /(?:\b(?:theorem|thm|lemma|prop|cor|remark|eq|assumption|def|sec|app|alg|table)[a-z]*\.?|§)\s*\(?(?:[a-z]\.)?\d+(?:\.\d+)*\)?/i;

// Sphinx shows its results from the last to the first.
function putNumbersFirst() {
  const search = Search._performSearch;
  Search._performSearch = (query, ...rest) => {
    const [number] = query.match(NUMBER) ?? [];
    const result = (hit) => [...hit, null, 1000, `${hit[0]}.md`, "title"];
    const exact = [query, number ?? ""].map(pagesSpelled).find((pages) => pages.length) ?? [];
    if (number && !exact.length) {
      return [result(["generated/inventory", "The paper has no such number: see all that it has", ""])];
    }
    const others = search(query, ...rest).filter(([page]) => !exact.some(([own]) => own === page));
    return [...others, ...exact.reverse().map(result)];
  };
}

addEventListener("DOMContentLoaded", () => typeof SPELLINGS === "undefined" || putNumbersFirst(), true);

addEventListener("load", async () => {
  document.querySelectorAll(".graph").forEach(enliven);
  await MathJax.startup.promise;
  await document.fonts.ready;
  fitFormulas();
  addEventListener("resize", fitFormulas);
  document.body.dataset.typeset = "done";
});
