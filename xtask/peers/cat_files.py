"""XLIFF and TMX as lxml sees them: the segments, our comments and locks, and schema errors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from exchange import Request, serve

PARSER = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
CODES = "ancestor::*[contains(' bpt ept ph it ut ', concat(' ', local-name(), ' '))]"
INLINE = {"g", "x", "bx", "ex", "bpt", "ept", "ph", "it", "ut", "hi", "pc", "sc", "ec"}
SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"
NOTE = r'<note from="mtqe".*?</note>|<note category="mtqe".*?</note>|<prop type="x-mtqe".*?</prop>'
NATIVE = (
    r'<cmt-def id="([^"]*)"><Comments><Comment [^>]*user="mtqe"[^<]*</Comment></Comments></cmt-def>'
    r'|<mq:comment [^>]*creatoruser="mtqe".*?</mq:comment>|<m:comment [^>]*>mtqe: .*?</m:comment>'
)
EMPTY_LISTS = [
    r"<notes></notes>|<mq:comments></mq:comments>|<cmt-defs></cmt-defs>",
    r"<doc-info [^>]*></doc-info>",
]


class LocalXmlSchema(etree.Resolver):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def resolve(self, url: str, _public_id: str, context: Any) -> Any:
        if url.endswith("/xml.xsd"):
            return self.resolve_filename(str(self.folder / "xml.xsd"), context)
        return None


def load_schemas(folder: Path) -> dict[str, Any]:
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(LocalXmlSchema(folder))
    first, second = (
        etree.XMLSchema(etree.parse(str(folder / name), parser))
        for name in ("xliff-core-1.2-transitional.xsd", "xliff_core_2.0.xsd")
    )
    return {"xliff1": first, "xliff2": second, "tmx1": etree.DTD(str(folder / "tmx14.dtd"))}


def schema_errors(schemas: dict[str, Any], root: Any) -> list[str]:
    # XLIFF 1.1 is held to 1.2's schema, which has the same place for notes.
    root = etree.fromstring(etree.tostring(root).replace(b"document:1.1", b"document:1.2"))
    schema = schemas[etree.QName(root).localname + root.get("version")[0]]
    schema.validate(root)
    return sorted(error.message for error in schema.error_log)


def letters(element: Any) -> str:
    texts = [] if element is None else element.xpath(f".//text()[not({CODES})]")
    return "".join("".join(texts).split())


def codes(side: Any) -> list[tuple[str, str]]:
    """Each code's kind and native content. Ids are left out, since tools renumber them."""
    found = []
    for code in side.xpath(f".//*[not({CODES})]"):
        if (name := etree.QName(code).localname) in INLINE:
            native = [] if name in ("g", "hi", "pc") else code.xpath("text()")
            found.append((name, "".join(native)))
    return sorted(found)


def sides(root: Any, languages: list[str]) -> Iterator[list[Any]]:
    for unit in root.iter("{*}trans-unit", "{*}segment"):
        marks = unit.findall("{*}seg-source//{*}mrk[@mtype='seg']")
        for mark in marks:
            yield [mark, unit.find(f"{{*}}target//{{*}}mrk[@mid='{mark.get('mid')}']")]
        if not marks:
            yield [unit.find("{*}source"), unit.find("{*}target")]
    for unit in root.iter("tu"):
        yield [unit.xpath("tuv[lang($tag)]/seg", tag=tag)[0] for tag in languages]


def without_comments(text: str) -> tuple[str, int, int]:
    """The text without our comments, the number of plain notes, and that of the dialects' own."""
    for comment in filter(None, re.findall(NATIVE, text)):
        start = text.index(opening := f'<mrk mtype="x-sdl-comment" sdl:cid="{comment}">')
        before, rest, depth = text[:start], text[start + len(opening) :], 1
        for tag in re.finditer(r"<(/?)mrk\b[^>]*(?<!/)>", rest):
            if not (depth := depth + (-1 if tag[1] else 1)):
                text = before + rest[: tag.start()] + rest[tag.end() :]
                break
    text, plain = re.subn(NOTE, "", text)
    text, native = re.subn(NATIVE, "", text)
    for empty in EMPTY_LISTS:
        text = re.sub(empty, "", text)
    return text, plain, native


def has_whole_marks(root: Any) -> bool:
    """Whether each of Trados's comments is defined once, in its namespace, and is referred to."""
    defined = [found.get("id") for found in root.iterfind(f"{SDL}doc-info/{SDL}cmt-defs/*")]
    used = {mark.get(f"{SDL}cid") for mark in root.iterfind(".//*[@mtype='x-sdl-comment']")}
    return sorted(defined) == sorted(used)


def is_locked(target: Any) -> bool:
    unit = next(target.iterancestors("{*}trans-unit", "{*}segment", "tu"))
    if (record := unit.find(f"{SDL}seg-defs/*[@id='{target.get('mid')}']")) is not None:
        confirmed = ("Translated", "ApprovedTranslation", "ApprovedSignOff")
        return record.get("locked") == "true" and record.get("conf") in confirmed
    if status := unit.get(f"{MQ}status"):
        return unit.get(f"{MQ}locked") == "locked" and status.endswith(("Confirmed", "Proofread"))
    if level := unit.get(f"{PHRASE}confirmed"):
        return unit.get(f"{PHRASE}locked") == "true" and level != "0"
    if unit.get("subState") == "mtqe:locked":
        return unit.get("state") in ("reviewed", "final")
    is_final = unit.xpath("@approved='yes' or *[@state='final' or @state='signed-off']")
    return unit.get("translate") == "no" and is_final


def inspect(schemas: dict[str, Any], file: Request) -> dict[str, Any]:
    original, scored, locked = (
        Path(file[key]).read_bytes() for key in ("original", "scored", "locked")
    )
    before, after, closed = (etree.fromstring(data, PARSER) for data in (original, scored, locked))
    encoding = "utf-16-le" if original.startswith(b"\xff\xfe") else "latin-1"
    stripped, plain, native = without_comments(scored.decode(encoding))
    pairs, closed_pairs = (
        [pair for pair in sides(root, file["languages"]) if all(map(letters, pair))]
        for root in (before, closed)
    )
    texts = [[letters(side) for side in pair] for pair in pairs]
    is_dialect = any(f"{{{name}}}" in (SDL, MQ, PHRASE) for name in before.nsmap.values())
    errors = schema_errors(schemas, before)
    same_errors = all(schema_errors(schemas, root) == errors for root in (after, closed))

    # A control: the schema has to object to a note that is moved into a segment's text.
    note = next(iter(after.xpath("//*[@from='mtqe' or @category='mtqe' or @type='x-mtqe']")), None)
    if note is not None:
        next(sides(after, file["languages"]))[0].append(note)
    return {
        "segments": texts,
        "intact": [codes(source) == codes(target) for source, target in pairs],
        "notes": plain + native,
        "notes_are_native": not (plain if is_dialect else native) and has_whole_marks(closed),
        "locked": [
            is_locked(new) and not is_locked(old)
            for (_, old), (_, new) in zip(pairs, closed_pairs, strict=True)
        ],
        "keeps_text": [[letters(side) for side in pair] for pair in closed_pairs] == texts,
        "keeps_bytes": stripped.encode(encoding) == original,
        "same_errors": same_errors,
        "schema_can_fail": note is None or schema_errors(schemas, after) != errors,
    }


def handle(request: Request) -> list[dict[str, Any]]:
    schemas = load_schemas(Path(request["schemas"]))
    return [inspect(schemas, file) for file in request["files"]]


if __name__ == "__main__":
    serve(handle)
