const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

const filters = document.getElementById("filters");
const categories = [...document.querySelectorAll(".category")].map((element) => ({
  element,
  findings: [...element.querySelectorAll(".finding")].map((finding) => ({
    element: finding,
    text: `${element.querySelector("h3").textContent} ${finding.textContent}`.toLowerCase(),
  })),
}));

function applyFilters() {
  const { search, ...choices } = Object.fromEntries(new FormData(filters));
  const words = search.toLowerCase().split(/\s+/);
  const chosen = Object.entries(choices).filter(([, value]) => value);
  let shown = 0;
  let total = 0;
  for (const category of categories) {
    let matches = 0;
    for (const { element, text } of category.findings) {
      element.hidden = !(
        words.every((word) => text.includes(word)) &&
        chosen.every(([name, value]) => element.dataset[name].split(" ").includes(value))
      );
      matches += element.hidden ? 0 : 1;
    }
    category.element.hidden = !matches;
    category.element.querySelector(".tally").textContent = matches;
    category.element.open ||= Boolean(search || chosen.length);
    shown += matches;
    total += category.findings.length;
  }
  filters.elements.shown.value = shown === total ? total : `${shown} of ${total}`;
  document.getElementById("no-match").hidden = shown > 0;
}

filters?.addEventListener("input", applyFilters);
filters?.addEventListener("submit", (event) => event.preventDefault());
