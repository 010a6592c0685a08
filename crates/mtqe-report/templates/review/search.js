// Which segments are shown, and in which order.

// Lowest first. A kind's place outweighs any HTER, which is at most 100.
const placeOf = (segment, places) => 1000 * (places[kindOf(segment, 0)] ?? 0);
const hterOf = (segment) => segment.hter?.[0] ?? 0;
const SORT_KEYS = {
  worst: (segment) => placeOf(segment, { held: -2, untranslated: -1, skipped: 1 }) - hterOf(segment),
  best: (segment) => placeOf(segment, { held: 1, untranslated: 2, skipped: 3 }) + hterOf(segment),
  risk: (segment) => -(segment.risk ?? -1),
};
const orders = { job: segments };

function select({ threshold, show, check, pair, order, search }) {
  const isWanted = (segment) => {
    const kind = kindOf(segment, threshold);
    return (
      (show === "all" || show === kind || show === VERDICTS[kind]) &&
      (!check || segment.findings.some((finding) => check === "any" || finding.check === check)) &&
      (!pair || pairs[segment.pair]?.name === pair)
    );
  };
  const list = (orders[order] ??= sorted(SORT_KEYS[order])).filter(isWanted);
  const query = fold(search).trim();
  if (!query) return list;
  const found = list.filter((segment) => (segment.folded ??= fold(textsOf(segment).join("\0"))).includes(query));
  // The folded text starts with the id.
  const rank = ({ id, folded }) => (id === search.trim() ? 0 : folded.startsWith(`${query}\0`) ? 1 : 2);
  return [0, 1, 2].flatMap((wanted) => found.filter((segment) => rank(segment) === wanted));
}

function sorted(keyOf) {
  const keyed = segments.map((segment) => ({ key: keyOf(segment), segment }));
  return keyed.sort((a, b) => a.key - b.key).map(({ segment }) => segment);
}

// A phrase is found with or without the tags inside it.
function textsOf({ id, source, mt, source_codes, mt_codes, details }) {
  const texts = [id, source, mt, ...details.map(([, value]) => value)];
  if (source_codes) texts.push(withoutCodes(source, source_codes));
  if (mt_codes) texts.push(withoutCodes(mt, mt_codes));
  return texts;
}

function withoutCodes(text, codes) {
  const characters = Array.from(text);
  for (const [start, end] of codes) characters.fill("", start, end);
  return characters.join("");
}

// What is invisible, accents, Hebrew's points, and Arabic's vowel marks and tatweel.
const IGNORED = /[\p{Default_Ignorable_Code_Point}\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]/gu;

// Makes texts equal that a reader would type alike. Upper case also joins ß with ss, and ς with σ.
function fold(text) {
  return text
    .replace(/[‘’‚‛‹›ʼ´`′]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .normalize("NFKD")
    .replace(IGNORED, "")
    .normalize("NFC")
    .toUpperCase()
    .replace(/\s{2,}|[^\S ]/g, " ");
}
