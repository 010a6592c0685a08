// The rows shown, as a CSV file for a spreadsheet.

function download(list, { threshold, show }) {
  const stem = byId("title").textContent.replace(/\.\w+$/, "") || "review";
  // Without the mark, Excel reads the file in the system's legacy encoding.
  const file = new Blob(["\ufeff", ...csvLines(list, threshold)], { type: "text/csv;charset=utf-8" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${stem}-${show}.csv` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvLines(list, threshold) {
  const verdictOf = (segment) => VERDICTS[kindOf(segment, threshold)];
  const describe = ({ severity, check, message }) => `${severity} (${check}): ${message}`;
  const columns = [
    ["id", (segment) => segment.id],
    ["status", (segment) => (segment.hter ? "scored" : segment.status)],
    ["src", (segment) => segment.source],
    ["mt", (segment) => segment.mt],
    ...["hter", "low", "high"].map((name, index) => [name, (segment) => segment.hter?.[index].toFixed(1)]),
    ["verdict", (segment) => (verdictOf(segment) === "skipped" ? "" : verdictOf(segment))],
    ["findings", (segment) => segment.findings.map(describe).join(" | ")],
    ["risk", (segment) => segment.risk?.toFixed(3)],
    ["word_count", (segment) => segment.words],
    ...(pairs.length > 1 ? [["pair", (segment) => pairs[segment.pair]?.name]] : NONE),
    ...detailColumns(list),
  ];
  const safe = new Map(guarded);
  const cell = (value) => `"${String(safe.get(value) ?? value ?? "").replaceAll('"', '""')}"`;
  const line = (values) => `${values.map(cell).join(",")}\r\n`;
  const lines = list.map((segment) => line(columns.map(([, valueOf]) => valueOf(segment))));
  return [line(columns.map(([name]) => name)), ...lines];
}

// A name that a segment has twice gets two columns.
function detailColumns(list) {
  const widths = new Map();
  for (const { details } of list) {
    for (const [name, count] of tally(details.map(([name]) => name))) {
      widths.set(name, Math.max(count, widths.get(name) ?? 0));
    }
  }
  const column = (name, index) => [name, ({ details }) => details.filter(([own]) => own === name)[index]?.[1]];
  return [...widths].flatMap(([name, width]) => Array.from({ length: width }, (_, index) => column(name, index)));
}
