// The job as a whole: its summary, its findings, and what ships at a threshold.

const BIN_WIDTH = 2;
const STACKED = ["ship", "approved", "over", "held"];

function drawSummary() {
  const names = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });
  const labels = pairs.map(({ source, mt }) => `${names.of(source.lang)} → ${names.of(mt.lang)}`);
  labels.forEach((label, index) => byId("pair").add(new Option(label, pairs[index].name)));
  const facts = labels.length > 1 ? [`${labels.length} language pairs`] : labels;
  facts.push(counted(segments.length, "segment"), counted(wordsOf(segments), "source word"));
  if (scored.length) {
    const sum = scored.reduce((sum, segment) => sum + segment.hter[0], 0);
    facts.push(`mean HTER ${(sum / scored.length).toFixed(1)}`);
  }
  const reasons = tally(segments.filter((segment) => kindOf(segment, 0) === "skipped").map(statusLabel));
  const skipped = [...reasons].map(([label, count]) => `${figure(count)} ${label.toLowerCase()}`);
  if (skipped.length) facts.push(`skipped: ${skipped.join(", ")}`);
  byId("summary").textContent = facts.join(" · ");
}

// Lists each check with the number of segments that it reports, those with errors first.
function drawChecks() {
  const findings = scored.flatMap((segment) => segment.findings);
  const holding = new Set(findings.filter(({ severity }) => severity === "error").map(({ check }) => check));
  const counts = [...tally(scored.flatMap((segment) => [...new Set(segment.findings.map(({ check }) => check))]))];
  counts.sort(([a, ofA], [b, ofB]) => holding.has(b) - holding.has(a) || ofB - ofA);
  add(byId("found"), "h3", counts.length ? "Segments with findings" : "No findings");
  for (const [check, count] of counts) {
    byId("check").add(new Option(`${check} (${figure(count)})`, check));
    const button = add(byId("found"), "button", `${check} `, holding.has(check) ? "error" : "warning");
    button.value = check;
    add(button, "b", figure(count));
  }
}

// Leaves out the controls and explanations that this job has no use for.
function trimToJob() {
  const kinds = new Set(segments.map((segment) => kindOf(segment, -1)));
  for (const kind of ["held", "untranslated", "approved", "skipped"]) {
    if (!kinds.has(kind)) byId("show").querySelector(`[value=${kind}]`).remove();
  }
  if (!hasRisk) byId("order").querySelector("[value=risk]").remove();
  byId("about-risk").hidden = !hasRisk;
  byId("approved").hidden = !kinds.has("approved");
  byId("pair").hidden = pairs.length < 2;
  byId("check").hidden = !scored.some((segment) => segment.findings.length);
  for (const [mark, field] of [["likely", "suspects"], ["maybe", "suspects"], ["cause", "source_suspects"]]) {
    byId("legend").querySelector(`.${mark}`).hidden = !scored.some((segment) => segment[field]);
  }
}

function drawOverview(threshold) {
  const totals = Object.fromEntries(Object.keys(VERDICTS).map((kind) => [kind, { count: 0, words: 0 }]));
  const bins = Array.from({ length: 100 / BIN_WIDTH }, () => ({ all: 0, ship: 0, approved: 0, over: 0, held: 0 }));
  for (const segment of segments) {
    const kind = kindOf(segment, threshold);
    totals[kind].count += 1;
    totals[kind].words += segment.words;
    if (!segment.hter) continue;
    // A bin has its upper end, as a threshold does.
    const bin = bins[Math.min(Math.max(Math.ceil(segment.hter[0] / BIN_WIDTH), 1), bins.length) - 1];
    bin.all += 1;
    bin[kind] += 1;
  }
  drawTotals(totals);
  drawHistogram(bins, threshold);
}

function drawTotals(totals) {
  const sum = (kinds, field) => kinds.reduce((sum, kind) => sum + totals[kind][field], 0);
  const work = [...STACKED, "untranslated"];
  for (const verdict of ["ship", "edit", "approved"]) {
    const kinds = work.filter((kind) => VERDICTS[kind] === verdict);
    const words = sum(kinds, "words");
    byId(verdict).querySelector("strong").textContent = share(words, sum(work, "words"));
    byId(verdict).querySelector("p").textContent = `${counted(words, "word")} in ${counted(sum(kinds, "count"), "segment")}`;
  }
  byId("shares").replaceChildren();
  for (const kind of work.filter((kind) => totals[kind].words)) {
    add(byId("shares"), "div", "", kind).style.flexGrow = totals[kind].words;
  }
  const reasons = { over: "over the threshold", held: "held by an error", untranslated: "untranslated" };
  byId("reasons").replaceChildren(sum(Object.keys(reasons), "count") ? "Segments to edit:" : "");
  for (const [kind, reason] of Object.entries(reasons)) {
    if (!totals[kind].count) continue;
    byId("reasons").append(" ");
    add(byId("reasons"), "span", `${figure(totals[kind].count)} ${reason}`, `${kind} key`);
  }
}

function drawHistogram(bins, threshold) {
  const tallest = Math.max(...bins.map((bin) => bin.all));
  byId("histogram").replaceChildren();
  byId("histogram").style.setProperty("--at", `${threshold}%`);
  bins.forEach((bin, index) => {
    const bar = add(byId("histogram"), "div");
    bar.title = `HTER ${index * BIN_WIDTH} to ${(index + 1) * BIN_WIDTH}: ${counted(bin.all, "segment")}`;
    for (const kind of STACKED.filter((kind) => bin[kind])) {
      add(bar, "div", "", kind).style.flexGrow = bin[kind] / tallest;
    }
  });
}
