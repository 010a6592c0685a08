// One view decides both the controls and the rows. It is kept in the address, so that Back, a reload
// and a bookmark bring it back.

const PAGE_ROWS = 100;
// The number of rows from which printing takes long enough to ask first.
const LONG_PRINT = 5000;
const MENUS = ["show", "check", "pair", "order"];
const UNFILTERED = { show: "all", check: "", pair: "", search: "" };
const START = { threshold: Number(byId("limit").defaultValue), ...UNFILTERED, order: "worst", page: 1 };

let view = START;
let shown = [];

function update(changes) {
  view = { ...view, page: 1, ...changes };
  if ("threshold" in changes) drawOverview(view.threshold);
  shown = select(view);
  view.page = Math.min(view.page, Math.max(Math.ceil(shown.length / PAGE_ROWS), 1));
  drawControls();
  drawPage();
}

function change(changes) {
  update(changes);
  // Brings the first row back into sight.
  scrollBy(0, Math.min(byId("list").getBoundingClientRect().top, 0));
  save();
}

function save() {
  const changed = Object.entries(view).filter(([name, value]) => value !== START[name]);
  history.replaceState(null, "", `#${new URLSearchParams(changed)}`);
}

// What the address holds may be from another job, or typed, so only what fits this one is taken.
function restore() {
  const saved = new URLSearchParams(location.hash.slice(1));
  const offers = (menu) => [...byId(menu).options].some(({ value }) => value === saved.get(menu));
  update({
    ...Object.fromEntries(MENUS.map((menu) => [menu, offers(menu) ? saved.get(menu) : START[menu]])),
    threshold: parseThreshold(saved.get("threshold") ?? "") ?? START.threshold,
    search: saved.get("search") ?? "",
    page: Math.max(parseInt(saved.get("page"), 10) || 1, 1),
  });
}

// A box of type `number` can drop a decimal comma, and so read 1,5 as 15.
function parseThreshold(text) {
  const number = text.normalize("NFKC").trim().replace(",", ".");
  return /^(\d+\.?\d*|\.\d+)$/.test(number) && Number(number) <= 100 ? Number(number) : null;
}

function drawControls() {
  for (const id of [...MENUS, "search", "threshold"]) {
    if (byId(id).value !== String(view[id])) byId(id).value = view[id];
  }
  // What is being typed, such as `13.`, stays as it is.
  if (parseThreshold(byId("limit").value) !== view.threshold) byId("limit").value = view.threshold;
  byId("refused").textContent = "";
  byId("reset").hidden = view.threshold === START.threshold;
  for (const button of byId("found").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button.value === view.check);
  }
  byId("download").disabled = shown.length === 0;
  byId("nothing").hidden = shown.length > 0;

  const label = (menu) => byId(menu).selectedOptions[0].text;
  const filters = [label("show")];
  if (view.check) filters.push(view.check === "any" ? "with a finding" : `check: ${view.check}`);
  if (view.pair) filters.push(label("pair"));
  if (view.search.trim()) filters.push(`with “${view.search.trim()}”`);
  byId("shown").textContent = `${filters.join(" · ")} — ${counted(shown.length, "segment")}, ${counted(wordsOf(shown), "word")}`;
}

function drawPage() {
  const first = (view.page - 1) * PAGE_ROWS;
  const last = Math.min(first + PAGE_ROWS, shown.length);
  byId("range").textContent = `${figure(first + 1)}–${figure(last)} of ${figure(shown.length)}`;
  byId("pager").hidden = shown.length <= PAGE_ROWS;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === shown.length;
  drawRows(shown.slice(first, last), view);
}

function askToPrint() {
  const question = `Print all ${figure(shown.length)} segments shown? That can take minutes.`;
  if (shown.length < LONG_PRINT || confirm(question)) print();
}

const on = (id, event, listener) => byId(id).addEventListener(event, ({ target }) => listener(target));
for (const id of [...MENUS, "search"]) on(id, "input", ({ value }) => change({ [id]: value }));
// Browsers limit how often the address changes, so a drag is saved at its end.
on("threshold", "input", ({ valueAsNumber }) => update({ threshold: valueAsNumber }));
on("threshold", "change", save);
// On the way to a refused 150 the box holds 15, which must not stay as the threshold.
let beforeTyping = START.threshold;
on("limit", "focus", () => (beforeTyping = view.threshold));
on("limit", "input", (box) => {
  const [typed, threshold] = [box.value, parseThreshold(box.value)];
  change({ threshold: threshold ?? beforeTyping });
  if (threshold !== null) return;
  box.value = typed;
  byId("refused").textContent = `Type a number from 0 to 100. The threshold is still ${view.threshold}.`;
});
on("limit", "blur", drawControls);
on("reset", "click", () => change({ threshold: START.threshold }));
on("clear", "click", () => change(UNFILTERED));
on("found", "click", (target) => {
  const check = target.closest("button")?.value;
  if (check) change({ ...UNFILTERED, check: check === view.check ? "" : check });
});
on("previous", "click", () => change({ page: view.page - 1 }));
on("next", "click", () => change({ page: view.page + 1 }));
on("download", "click", () => download(shown, view));
on("print", "click", askToPrint);
addEventListener("beforeprint", () => drawRows(shown, view));
addEventListener("afterprint", drawPage);
addEventListener("hashchange", restore);
// A browser may refill or reset the controls of a page that it brings back.
addEventListener("pageshow", () => setTimeout(drawControls));

drawSummary();
drawChecks();
trimToJob();
restore();
