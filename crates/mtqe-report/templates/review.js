"use strict";
// The job's text reaches the page only through textContent and text nodes.

const PAGE_ROWS = 100;
const BIN_WIDTH = 2;
const LIKELY = 0.5;

const byId = (id) => document.getElementById(id);
const segments = JSON.parse(byId("segments").textContent);
const scored = segments.filter((segment) => segment.hter);
const skipped = segments.filter((segment) => !segment.hter);
const isHeld = (segment) => segment.ships_from === null;
const bestFirst = (a, b) => isHeld(a) - isHeld(b) || a.hter[0] - b.hter[0];
const orders = {
  worst: [...scored].sort((a, b) => bestFirst(b, a)).concat(skipped),
  best: [...scored].sort(bestFirst).concat(skipped),
  job: segments,
};
// The slider would round it to its own steps.
let threshold = Number(byId("threshold").defaultValue);
let page = 0;

// The program has decided where each segment starts to ship, so the page holds no rule of its own.
const ships = (segment) => segment.ships_from !== null && segment.ships_from <= threshold;
const verdictOf = (segment) => (!segment.hter ? "skipped" : ships(segment) ? "ship" : segment.status);
const wordsOf = (list) => list.reduce((sum, segment) => sum + segment.words, 0);
const figure = (count) => count.toLocaleString("en");
const share = (part, whole) => `${whole ? Math.round((100 * part) / whole) : 0}%`;

function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  return Object.assign(child, { textContent: text, className });
}

function drawSummary() {
  let text = `${figure(scored.length)} segments scored, with ${figure(wordsOf(scored))} source words.`;
  if (scored.length) {
    const mean = scored.reduce((sum, segment) => sum + segment.hter[0], 0) / scored.length;
    text += ` Mean HTER ${mean.toFixed(1)}.`;
  }
  const held = scored.filter(isHeld).length;
  if (held) text += ` ${figure(held)} held by an error, at any threshold.`;
  const reasons = new Map();
  for (const { status } of skipped) reasons.set(status, (reasons.get(status) ?? 0) + 1);
  const counts = [...reasons].map(([status, count]) => `${figure(count)} ${status}`);
  byId("summary").textContent = counts.length ? `${text} Skipped: ${counts.join(", ")}.` : text;
  byId("legend").hidden = !scored.some((segment) => segment.suspects.length);
}

function drawTriage() {
  byId("limit").textContent = threshold;
  for (const verdict of ["ship", "edit", "approved"]) {
    const list = scored.filter((segment) => verdictOf(segment) === verdict);
    byId(verdict).parentNode.hidden = verdict === "approved" && !list.length;
    const words = wordsOf(list);
    byId(verdict).textContent =
      `${figure(list.length)} segments (${share(list.length, scored.length)}), ` +
      `${figure(words)} words (${share(words, wordsOf(scored))})`;
  }

  const bins = Array.from({ length: 100 / BIN_WIDTH }, () => ({ all: 0, ship: 0 }));
  for (const segment of scored) {
    const bin = bins[Math.min(Math.max(Math.ceil(segment.hter[0] / BIN_WIDTH), 1), bins.length) - 1];
    bin.all += 1;
    bin.ship += ships(segment);
  }
  const tallest = Math.max(...bins.map((bin) => bin.all));
  byId("histogram").replaceChildren();
  bins.forEach(({ all, ship }, index) => {
    const bar = add(byId("histogram"), "div");
    bar.title = `HTER ${index * BIN_WIDTH} to ${(index + 1) * BIN_WIDTH}: ${figure(all)} segments`;
    bar.style.height = all ? `max(2px, ${share(all, tallest)})` : 0;
    bar.style.background = `linear-gradient(to top, var(--ship) ${share(ship, all)}, var(--edit) 0)`;
  });
}

function drawRows() {
  const show = byId("show").value;
  const query = byId("search").value.toLowerCase();
  const matches = ({ id, source, mt, details }) =>
    [id, source, mt, ...details.map(([, value]) => value)].some((text) => text.toLowerCase().includes(query));
  const list = orders[byId("order").value].filter(
    (segment) => (show === "all" || verdictOf(segment) === show) && (!query || matches(segment)),
  );
  const first = page * PAGE_ROWS;
  const last = Math.min(first + PAGE_ROWS, list.length);
  byId("range").textContent = last ? `${figure(first + 1)}–${figure(last)} of ${figure(list.length)}` : "None";
  byId("previous").disabled = page === 0;
  byId("next").disabled = last === list.length;
  byId("rows").replaceChildren();
  list.slice(first, last).forEach(drawRow);
}

function drawRow(segment) {
  const row = add(byId("rows"), "tr");
  const [hter, low, high] = segment.hter ?? [];
  add(row, "td", segment.id);
  add(row, "td", hter?.toFixed(1));
  add(row, "td", segment.hter ? `${low.toFixed(0)}–${high.toFixed(0)}` : "", "faint");
  add(row, "td", segment.hter ? verdictOf(segment) : segment.status, verdictOf(segment));
  const on = (side) => segment.findings.filter((finding) => finding.side === side);
  const source = drawText(row, segment.source, on("src"), []);
  for (const [name, value] of segment.details) add(source, "small", `${name}: ${value}`);
  const mt = drawText(row, segment.mt, on("mt"), segment.suspects);
  for (const { check, severity, message } of segment.findings) {
    add(mt, "small", `${severity} (${check}): ${message}`, severity).dir = "ltr";
  }
}

// Where marks overlap, an error shows over a warning, and both over a suspect word.
function drawText(row, text, findings, suspects) {
  const cell = Object.assign(add(row, "td"), { dir: "auto" });
  // Offsets count characters, and a string's indices count UTF-16 units.
  const characters = Array.from(text);
  const marks = Array(characters.length).fill(null);
  for (const [start, end, chance] of suspects) {
    marks.fill([chance >= LIKELY ? "likely" : "", `${share(chance, 1)} likely to be edited`], start, end);
  }
  for (const { severity, message, start, end } of [...findings].reverse()) marks.fill([severity, message], start, end);
  for (let start = 0, end = 1; start < characters.length; start = end++) {
    while (marks[end] === marks[start]) end++;
    const piece = characters.slice(start, end).join("");
    if (marks[start]) add(cell, "mark", piece, marks[start][0]).title = marks[start][1];
    else cell.append(piece);
  }
  return cell;
}

function turnTo(wanted) {
  page = wanted;
  drawRows();
  scrollTo(0, Math.min(scrollY, byId("triage").offsetTop + byId("triage").offsetHeight));
}

byId("threshold").addEventListener("input", ({ target }) => {
  threshold = target.valueAsNumber;
  drawTriage();
});
for (const id of ["threshold", "order", "show", "search"]) byId(id).addEventListener("input", () => turnTo(0));
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
drawSummary();
drawTriage();
drawRows();
