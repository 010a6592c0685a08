"""PO files as Translate Toolkit sees them: each form, with our comments and the fuzzy flag."""

import re
from pathlib import Path
from typing import Any

from translate.storage import pypo

from exchange import Request, serve

# Our flag is alone on its line, or first in the next list of flags.
FLAG = rb"(?m)^# mtqe: marked fuzzy.*\n((?:#[^,].*\n)*)(?:#, fuzzy\r?\n|(#,) fuzzy,)"
COMMENT = rb"(?m)^# mtqe: .*\n"


def messages(data: bytes) -> list[Any]:
    # Translate Toolkit refuses the sample in CP1251, so it is given UTF-8.
    if declared := re.search(rb"charset=([\w-]+)", data):
        data = data.replace(declared[0], b"charset=UTF-8").decode(declared[1].decode()).encode()
    units = pypo.pofile.parsestring(data).units
    return [unit for unit in units if not (unit.isheader() or unit.isobsolete())]


def strings(text: Any) -> list[str]:
    return [str(form) for form in getattr(text, "strings", [text])]


def inspect(file: Request) -> dict[str, Any]:
    original, scored = (Path(file[key]).read_bytes() for key in ("original", "scored"))
    pairs = zip(messages(original), messages(scored), strict=True)
    forms = [
        {
            "sources": strings(after.source),
            "mt": mt,
            "message": number,
            "notes": after.getnotes("translator").count("HTER"),
            "was_fuzzy": before.isfuzzy(),
            "is_fuzzy": after.isfuzzy(),
        }
        for number, (before, after) in enumerate(pairs)
        for mt in strings(after.target)
    ]
    stripped = re.sub(COMMENT, b"", re.sub(FLAG, rb"\1\2", scored))
    return {"forms": forms, "keeps_bytes": stripped == original}


def handle(request: Request) -> list[dict[str, Any]]:
    return [inspect(file) for file in request["files"]]


if __name__ == "__main__":
    serve(handle)
