// The job's segments and their verdicts, and the helpers that the other scripts share.

const byId = (id) => document.getElementById(id);
const { segments, pairs, guarded, likely } = JSON.parse(byId("data").textContent);

// Empty lists are left out of the file.
const NONE = Object.freeze([]);
for (const segment of segments) {
  segment.findings ??= NONE;
  segment.details ??= NONE;
}
const scored = segments.filter((segment) => segment.hter);
const hasRisk = scored.some((segment) => segment.risk !== undefined);

// The program has decided where each segment starts to ship, so the page holds no rule of its own.
function kindOf(segment, threshold) {
  if (!segment.hter) return segment.status === "untranslated" ? "untranslated" : "skipped";
  if (segment.ships_from === null) return "held";
  if (segment.ships_from <= threshold) return "ship";
  return segment.status === "approved" ? "approved" : "over";
}

const VERDICTS = { ship: "ship", over: "edit", held: "edit", untranslated: "edit", approved: "approved", skipped: "skipped" };

const NUMBERS = new Intl.NumberFormat("en");
const figure = (count) => NUMBERS.format(count);
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const wordsOf = (list) => list.reduce((sum, segment) => sum + segment.words, 0);

// Only none is 0%, and only all is 100%.
function share(part, whole) {
  const percent = whole ? Math.round((100 * part) / whole) : 0;
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

// The job's text reaches the page only through textContent and text nodes.
function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (className) child.className = className;
  return child;
}
