"""What schemathesis makes of a server on loopback, against the server's own description."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

from exchange import Request, serve


def narrow(description: Any) -> None:
    """Allows only requests that get scored. Most others are refused, and so test no row."""
    request = description["components"]["schemas"]["Request"]["properties"]
    request["pair"] = {"enum": ["en-de", "ja:pt-BR", None]}
    segment = {"$ref": "#/components/schemas/Segment"}
    request["segments"] = {"type": "array", "items": segment, "minItems": 1, "maxItems": 4}


def handle(request: Request) -> Any:
    os.environ["no_proxy"] = "127.0.0.1"
    url, bearer = f"http://{request['address']}", f"Bearer {request['token']}"
    fetch = urllib.request.Request(f"{url}/openapi.json", headers={"Authorization": bearer})
    with urllib.request.urlopen(fetch) as answer:
        description = json.load(answer)
    command = [
        str(Path(sys.executable).with_name("schemathesis")),
        "run",
        "openapi.json",
        f"--url={url}",
        f"--header=Authorization: {bearer}",
        "--checks=all",
        f"--max-examples={request['examples']}",
        "--seed=1",
        "--no-color",
    ]
    if request["is_narrowed"]:
        narrow(description)
        command += ["--mode=positive", "--phases=fuzzing"]
    # It leaves a database in its working folder.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "openapi.json").write_text(json.dumps(description), encoding="utf-8")
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return run.returncode == 0, run.stdout + run.stderr


serve(handle)
