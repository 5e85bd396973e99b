const form = document.getElementById("filter");
const { words, severity, status: state, fold, shown } = form.elements;
const groups = [...document.querySelectorAll("main [data-group]")];
const items = [...document.querySelectorAll("main [data-item]")].map((element) => ({
  element,
  text: (element.textContent + " " + (element.closest("div")?.querySelector("h3")?.textContent ?? "")).toLowerCase(),
}));

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const active = wanted.length > 0 || severity.value !== "" || state.value !== "";
  for (const { element, text } of items) {
    element.hidden =
      !wanted.every((word) => text.includes(word)) ||
      ![element.dataset.severity, ""].includes(severity.value) ||
      ![element.dataset.status, ""].includes(state.value);
  }
  for (const group of groups) {
    group.hidden = !group.querySelector("[data-item]:not([hidden])");
    if (active) group.open = true;
  }
  shown.value = active ? `${items.filter(({ element }) => !element.hidden).length} of ${items.length} shown` : "";
}

function foldAll() {
  const open = fold.textContent !== "Fold all";
  for (const finding of document.querySelectorAll(".finding")) finding.open = open;
  fold.textContent = open ? "Fold all" : "Unfold all";
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
fold.addEventListener("click", foldAll);
form.hidden = false;
