import datetime
import decimal
import json
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from conftest import FIXTURES

import mtqe

SAVE = {"src": "Save the file.", "mt": "Speichern Sie die Datei."}
DOSE = {"src": "Take 2 mg.", "mt": "Nehmen Sie 20 mg."}


def present(row):
    return {name: value for name, value in row.items() if value is not None}


@pytest.mark.parametrize("name", ["job.tsv", "job.xlf", "recent.tsv"])
def test_a_file_gives_the_commands_rows(name, offline, model_path, command):
    options = ["-m", model_path, "-t", 15, "--skip-check", "meaning", "-f", "jsonl"]
    lines = command("score", FIXTURES / name, *options).stdout.splitlines()
    rows = mtqe.score(FIXTURES / name, threshold=15, **offline)
    assert rows
    assert [present(row) for row in rows] == [present(json.loads(line)) for line in lines]


def test_a_list_a_frame_and_files_give_the_same_rows(job, offline, tmp_path):
    for side in ("src", "mt"):
        (tmp_path / side).write_text("".join(f"{one[side]}\n" for one in job), encoding="utf-8")
    files = mtqe.Files(src=tmp_path / "src", mt=tmp_path / "mt")
    expected = mtqe.score(files, threshold=15, **offline)
    assert {row.verdict for row in expected} == {"ship", "edit"}
    for form in (job, iter(job), pd.DataFrame(job), pa.Table.from_pylist(job)):
        assert mtqe.score(form, threshold=15, **offline) == expected


def test_an_error_holds_a_segment_and_has_its_place(offline):
    good, bad = mtqe.score([SAVE, DOSE], threshold=100, **offline)
    assert (good.verdict, bad.verdict, bad["verdict"]) == ("ship", "edit", "edit")
    [finding] = bad.findings
    assert (finding.check, finding.severity, finding["side"]) == ("numbers", "error", "mt")
    assert bad.mt[finding.start : finding.end] == "20 mg"
    assert [good.mt[word.start : word.end] for word in good.words][:2] == ["Speichern", "Sie"]
    assert good.low <= good.hter <= good.high
    assert good.risk is None
    with pytest.raises(AttributeError):
        _ = good.score


def test_every_segment_has_a_row_whatever_it_lacks(offline):
    job = [{"src": "", "mt": ""}, {"src": None, "mt": None}, SAVE, {**SAVE, "mt": float("nan")}]
    rows = mtqe.score(job, threshold=99, **offline)
    assert [row.id for row in rows] == [1, 2, 3, 4]
    assert [row.verdict for row in rows] == [None, None, "ship", "edit"]
    assert mtqe.score([], **offline) == []


def test_other_keys_come_along(offline):
    other = {"id": "a\nb", "ref": "\u2028ü", "n": np.int64(3), "day": datetime.date(2026, 1, 2)}
    [row] = mtqe.score([{**SAVE, **other, "hter": 4.5}], **offline)
    assert (row.id, row.ref, row.n, row.day) == ("a\nb", "\u2028ü", 3, "2026-01-02")
    assert row.input_hter == 4.5
    other = {"a": np.float32("nan"), "b": pd.NaT, "c": np.inf, "d": decimal.Decimal("1.10")}
    [row] = mtqe.score(pd.Series([{**SAVE, **other}]), **offline)
    assert [row[name] for name in other] == [None, None, None, "1.10"]


def test_no_other_key_is_taken_for_the_mt(offline):
    job = [{"src": "Pay 100", "mt": "100", "translation": "Zahlen Sie 100"}]
    assert mtqe.score(job, **offline)[0].mt == "100"


def test_columns_can_be_named(offline):
    job = [{"a": SAVE["src"], "b": SAVE["mt"]}]
    assert mtqe.score(job, src_column="a", mt_column="b", **offline) == mtqe.score(
        [SAVE], **offline
    )


def test_rows_go_into_pandas_arrow_json_and_pickle(offline):
    rows = mtqe.score([{"src": "", "mt": ""}, SAVE, DOSE], threshold=100, **offline)
    assert pd.DataFrame(rows).verdict.tolist()[1:] == ["ship", "edit"]
    assert pa.Table.from_pylist(rows).to_pylist() == [dict(row) for row in rows]
    assert json.loads(json.dumps(dict(rows[2])))["findings"][0]["check"] == "numbers"
    assert pickle.loads(pickle.dumps(rows)) == rows
    assert pickle.loads(pickle.dumps(rows[2].findings))[0].check == "numbers"


def test_a_glossary_holds_a_segment(offline, tmp_path):
    (tmp_path / "terms.csv").write_text("en,de\nfile,Akte\n")
    for glossary in (tmp_path / "terms.csv", [str(tmp_path / "terms.csv")]):
        [row] = mtqe.score([SAVE], threshold=100, glossary=glossary, **offline)
        assert (row.verdict, row.findings[0].check) == ("edit", "terms")


def test_a_locked_document_is_the_commands(offline, model_path, command, tmp_path):
    ours, theirs = tmp_path / "ours.xlf", tmp_path / "theirs.xlf"
    summary = mtqe.score_to_file(FIXTURES / "job.xlf", ours, threshold=50, lock=True, **offline)
    options = ["-m", model_path, "-t", 50, "--skip-check", "meaning", "--lock", "-o", theirs]
    command("score", FIXTURES / "job.xlf", *options)
    assert ours.read_bytes() == theirs.read_bytes()
    assert summary.locked == summary.to_ship > 0
    assert summary.pairs.keys() == {"en-US:de-DE"}


def test_a_quote_and_a_comparison_are_the_commands(job, offline, model_path, command):
    options = [FIXTURES / "recent.tsv", "-m", model_path, "--skip-check", "meaning", "-f", "json"]
    assert mtqe.quote(options[0], **offline) == json.loads(command("quote", *options).stdout)
    copied = [{**one, "mt": one["src"]} for one in job]
    comparison = mtqe.compare({"copy": copied, "engine": job}, **offline)
    assert [engine.name for engine in comparison.engines] == ["engine", "copy"]
    assert comparison.gaps[0].is_clear
