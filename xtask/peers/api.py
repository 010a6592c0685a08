"""What schemathesis makes of a server on loopback, against the server's own description."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from exchange import Request, serve


def handle(request: Request) -> Any:
    command = [
        str(Path(sys.executable).with_name("schemathesis")),
        "run",
        f"http://{request['address']}/openapi.json",
        f"--header=Authorization: Bearer {request['token']}",
        "--checks=all",
        f"--max-examples={request['examples']}",
        "--seed=1",
        "--no-color",
    ]
    # It leaves a database in its working folder.
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    return run.returncode == 0, run.stdout + run.stderr


serve(handle)
