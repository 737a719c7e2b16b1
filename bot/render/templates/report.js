const theme = document.getElementById("theme");
theme.hidden = false;
theme.addEventListener("click", () => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});

const filters = document.getElementById("filters");
const fields = [...(filters?.querySelectorAll("input, select") ?? [])];
const findings = [...document.querySelectorAll(".finding")];
const texts = new Map(findings.map((finding) => [finding, finding.textContent.toLowerCase()]));

function passes(finding, { name, value }) {
  if (name !== "search") return finding.dataset[name].split(" ").includes(value);
  return value.toLowerCase().split(/\s+/).every((word) => texts.get(finding).includes(word));
}

// The filters are kept in the address, so that they survive a reload and can be shared.
function applyFilters() {
  const chosen = fields.filter((field) => field.value);
  for (const finding of findings) finding.hidden = !chosen.every((field) => passes(finding, field));
  for (const group of document.querySelectorAll("#questions, #signals, .category")) {
    const matches = group.querySelectorAll(".finding:not([hidden])").length;
    group.querySelector(".tally").textContent = matches;
    group.hidden = !matches && !group.contains(filters);
    if (chosen.length && matches) group.open = true;
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  filters.querySelector("output").textContent = `${shown} of ${findings.length} findings match.`;
  document.getElementById("filtered").hidden = !chosen.length;
  const address = new URL(location);
  for (const { name, value } of fields) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function clearFilters() {
  for (const field of fields) field.value = "";
  applyFilters();
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  if (target.hidden) clearFilters();
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target.scrollIntoView();
}

if (filters) {
  const asked = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.value = "";
  }
  applyFilters();
  filters.closest("details")?.toggleAttribute("open", fields.some((field) => field.value));
  filters.addEventListener("input", () => {
    // A finding that was linked to would clear these filters at the next reload.
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
    applyFilters();
  });
  filters.addEventListener("reset", clearFilters);
  filters.addEventListener("submit", (event) => event.preventDefault());
}
revealTarget();
addEventListener("hashchange", revealTarget);
