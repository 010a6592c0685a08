"""The tests run against the installed wheel, with a small `fast` model and no network."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

import mtqe

ROOT = Path(__file__).parents[3]
FIXTURES = ROOT / "fixtures"


def table(name):
    with (FIXTURES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="session")
def post_edits():
    return table("post-edits.tsv")[:200]


@pytest.fixture(scope="session")
def model(post_edits):
    return mtqe.train(post_edits, kind="fast", pair="en-de")


@pytest.fixture(scope="session")
def model_path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "fast.mtqe"
    model.save(path)
    return path


@pytest.fixture(scope="session")
def offline(model):
    """Options that give verdicts with no download."""
    return {"model": model, "skip_check": "meaning"}


@pytest.fixture(scope="session")
def job():
    return [{"src": row["source"], "mt": row["mt"]} for row in table("recent.tsv")]


@pytest.fixture(scope="session")
def command():
    """Runs the `mtqe` command: the one that `MTQE_COMMAND` names, or else the checkout's."""
    path = os.environ.get("MTQE_COMMAND")
    if path is None:
        build = ["cargo", "build", "--package", "mtqe", "--message-format", "json"]
        lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        path = [json.loads(line).get("executable") for line in lines.splitlines()][-2]

    def run(*arguments):
        return subprocess.run([path, *map(str, arguments)], capture_output=True, encoding="utf-8")

    return run
