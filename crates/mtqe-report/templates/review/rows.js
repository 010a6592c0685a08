// A segment as a row of the table, with the marks in its text.

const KIND_LABELS = { ship: "Ship", over: "Edit", held: "Held", approved: "Approved" };
const STATUS_LABELS = new Map([
  ["untranslated", "Untranslated"],
  ["locked", "Locked"],
  ["no-translate", "Not to translate"],
  ["empty", "No source text"],
  ["cell-error", "Spreadsheet error"],
  ["other-pair", "Other languages"],
]);
const statusLabel = ({ status }) => STATUS_LABELS.get(status) ?? status;
const isBlank = (text) => /^[\s\p{Default_Ignorable_Code_Point}]*$/u.test(text);

function drawRows(list, view) {
  const rows = document.createDocumentFragment();
  for (const segment of list) drawRow(add(rows, "tr"), segment, view);
  byId("rows").replaceChildren(rows);
}

function drawRow(row, segment, { threshold, check }) {
  const kind = kindOf(segment, threshold);
  const head = add(row, "td");
  add(head, "span", KIND_LABELS[kind] ?? statusLabel(segment), `verdict ${kind}`);
  add(head, "bdi", segment.id, "id");
  drawScore(add(row, "td", "", `score ${kind}`), segment);

  // Where marks overlap the last shows: the chosen check's, else an error, else a warning.
  const weight = (finding) => 2 * (finding.check === check) + (finding.severity === "error");
  const findings = [...segment.findings].sort((a, b) => weight(a) - weight(b));
  const on = (side) => findings.filter((finding) => finding.side === side);
  const source = drawSide(row, {
    text: segment.source,
    blank: "No text",
    writing: pairs[segment.pair]?.source,
    codes: segment.source_codes,
    words: segment.source_suspects?.map(([start, end, chance]) => (
      { start, end, style: "cause", message: `${share(chance, 1)} likely that its translation is edited` }
    )),
    findings: on("src"),
  });
  drawSide(row, {
    text: segment.mt,
    blank: segment.hter ? "Empty translation" : "No translation",
    writing: pairs[segment.pair]?.mt,
    codes: segment.mt_codes,
    words: segment.suspects?.map(([start, end, chance]) => (
      { start, end, style: chance >= likely ? "likely" : "maybe", message: `${share(chance, 1)} likely to be edited` }
    )),
    findings: on("mt"),
  });
  const languages = pairs.length > 1 && segment.pair !== null ? [["languages", pairs[segment.pair].name]] : NONE;
  for (const [name, value] of [...languages, ...segment.details]) {
    const detail = add(source, "small", "", "detail");
    add(detail, "bdi", name);
    detail.append(": ");
    add(detail, "bdi", value);
  }
}

function drawScore(cell, { hter, risk }) {
  if (!hter) return;
  const [score, low, high] = hter;
  const range = `${low.toFixed(0)}–${high.toFixed(0)}`;
  add(cell, "b", score.toFixed(1));
  add(cell, "small", range, "interval");
  const gauge = add(cell, "div", "", "gauge");
  gauge.style.cssText = `--low: ${low}%; --high: ${high}%; --at: ${score}%`;
  cell.title = `Predicted HTER ${score.toFixed(1)}. Its 80% interval is ${range}.`;
  if (risk !== undefined) add(cell, "small", `risk ${share(risk, 1)}`, "risk").title = "The chance of an error of meaning";
}

function drawSide(row, { text, blank, writing = { dir: "auto" }, codes = NONE, words = NONE, findings }) {
  const cell = add(row, "td");
  const marks = findings.map((finding) => ({ ...finding, style: finding.severity, elements: [] }));
  if (isBlank(text)) add(cell, "p", blank, "blank");
  else drawText(Object.assign(add(cell, "p", "", "text"), writing), text, codes, [...words, ...marks]);
  for (const { check, severity, message, elements } of marks.reverse()) {
    const note = add(cell, "p", "", `finding ${severity}`);
    add(note, "b", `${severity === "error" ? "Error" : "Warning"}, ${check}:`);
    // What a message quotes may run the other way.
    ` ${message}`.split(/(“[^”]*”)/).forEach((part, index) => (index % 2 ? add(note, "bdi", part) : note.append(part)));
    const light = (isLit) => () => elements.forEach((element) => element.classList.toggle("lit", isLit));
    note.addEventListener("pointerenter", light(true));
    note.addEventListener("pointerleave", light(false));
  }
  return cell;
}

// Cuts the text wherever a code or a mark starts or ends.
function drawText(paragraph, text, codes, marks) {
  // Offsets count characters, and a string's indices count UTF-16 units.
  const characters = Array.from(text);
  const edges = [0, characters.length, ...codes.flat(), ...marks.flatMap(({ start, end }) => [start, end])];
  const cuts = [...new Set(edges)].sort((a, b) => a - b);
  const codeEnds = new Map(codes);
  const starting = new Map(cuts.map((cut) => [cut, []]));
  marks.forEach((mark, layer) => starting.get(mark.start).push({ ...mark, layer }));
  let [parent, codeEnd, over] = [paragraph, 0, []];
  cuts.forEach((start, index) => {
    if (start === codeEnd) parent = paragraph;
    // A finding about something that is missing has a place and no text.
    const gaps = starting.get(start).filter(({ end }) => end === start);
    if (gaps.length) drawMark(parent, "", gaps);
    if (codeEnds.has(start)) {
      // Or right-to-left text around a tag would scatter its brackets.
      parent = Object.assign(add(paragraph, "code"), { dir: "ltr" });
      codeEnd = codeEnds.get(start);
    }
    const piece = characters.slice(start, cuts[index + 1]).join("");
    over = [...over, ...starting.get(start)].filter(({ end }) => end > start).sort((a, b) => a.layer - b.layer);
    if (over.length) drawMark(parent, piece, over);
    else parent.append(piece);
  });
}

function drawMark(parent, piece, marks) {
  const element = add(parent, "mark", piece, marks.at(-1).style);
  element.classList.toggle("gap", isBlank(piece) && marks.some(({ start, end }) => end - start <= piece.length));
  element.title = marks.map(({ message }) => message).reverse().join("\n");
  for (const mark of marks) mark.elements?.push(element);
}
