"""XLIFF and TMX as lxml sees them: the bilingual segments, our notes, and schema errors."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from exchange import Request, serve

PARSER = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
CODES = "ancestor::*[contains(' bpt ept ph it ut ', concat(' ', local-name(), ' '))]"
INLINE = {"g", "x", "bx", "ex", "bpt", "ept", "ph", "it", "ut", "hi", "pc", "sc", "ec"}
NOTE = r'<note from="mtqe".*?</note>|<note category="mtqe".*?</note>|<prop type="x-mtqe".*?</prop>'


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


def inspect(schemas: dict[str, Any], file: Request) -> dict[str, Any]:
    original, scored = (Path(file[key]).read_bytes() for key in ("original", "scored"))
    before, after = (etree.fromstring(data, PARSER) for data in (original, scored))
    encoding = "utf-16-le" if original.startswith(b"\xff\xfe") else "latin-1"
    stripped, notes = re.subn(NOTE, "", scored.decode(encoding))
    pairs = [pair for pair in sides(before, file["languages"]) if all(map(letters, pair))]
    errors = schema_errors(schemas, before)
    same_errors = schema_errors(schemas, after) == errors

    # A control: the schema has to object to a note that is moved into a segment's text.
    note = next(iter(after.xpath("//*[@from='mtqe' or @category='mtqe' or @type='x-mtqe']")), None)
    if note is not None:
        next(sides(after, file["languages"]))[0].append(note)
    return {
        "segments": [[letters(side) for side in pair] for pair in pairs],
        "intact": [codes(source) == codes(target) for source, target in pairs],
        "notes": notes,
        "keeps_bytes": stripped.replace("<notes></notes>", "").encode(encoding) == original,
        "same_errors": same_errors,
        "schema_can_fail": note is None or schema_errors(schemas, after) != errors,
    }


def handle(request: Request) -> list[dict[str, Any]]:
    schemas = load_schemas(Path(request["schemas"]))
    return [inspect(schemas, file) for file in request["files"]]


if __name__ == "__main__":
    serve(handle)
