import pickle
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from conftest import FIXTURES

import mtqe

SAVE = {"src": "Save.", "mt": "Speichern."}


@pytest.mark.parametrize("name", ["wrong-declared.xlf", "bare-amp.xlf", "missing.tsv"])
def test_a_bad_file_has_the_commands_message(name, model, model_path, command):
    path = FIXTURES / "cases/reading" / name
    with pytest.raises(mtqe.InputError) as raised:
        mtqe.score(path, model=model)
    assert f"error: {raised.value}\n" == command("score", path, "-m", model_path, "-q").stderr
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("job", "options", "kind", "message"),
    [
        ([SAVE], {"threshold": 150}, mtqe.InputError, "threshold is 150; give a number from 0"),
        ([SAVE], {"threshold": float("nan")}, mtqe.InputError, "threshold is NaN"),
        ([SAVE], {"threshold": "15"}, TypeError, "argument 'threshold'"),
        ([SAVE], {"glosary": "terms.csv"}, TypeError, "unexpected keyword argument 'glosary'"),
        ([SAVE], {"skip_check": ["number"]}, mtqe.InputError, "skip_check: .*numbers"),
        ([SAVE], {"pair": "english"}, mtqe.InputError, "pair: "),
        ([SAVE], {"pair": "en-fr"}, mtqe.InputError, "en-de"),
        ([SAVE], {"threads": 0}, ValueError, "argument 'threads'"),
        ([SAVE, {**SAVE, "mt": "x" * 20_001}], {}, mtqe.InputError, "2.*20001"),
        ([SAVE, {**SAVE, "mt": b"Sichern"}], {}, mtqe.InputError, "segment 2, `mt`: a bytes"),
        ([{**SAVE, "src": "\ud800"}], {}, mtqe.InputError, "segment 1, `src`: .*surrogate"),
        ([{"text": "Save.", "mt": "Sichern."}], {}, mtqe.InputError, "no source column"),
        ([SAVE, {"src": "Save."}], {}, mtqe.InputError, "line 2: no MT column"),
        ([{0: "Save.", 1: "Sichern."}], {}, mtqe.InputError, "`0`: a key is a string"),
        (["Save.", "Sichern."], {}, mtqe.InputError, "a list of files, or of segments"),
        (SAVE, {}, TypeError, "a list of dicts"),
        ([("Save.", "Sichern.")], {}, TypeError, "got a tuple"),
    ],
)
def test_bad_arguments_are_named(job, options, kind, message, model):
    with pytest.raises(kind, match=message):
        mtqe.score(job, model=model, **options)


def test_a_file_of_another_pair_is_not_dropped_in_silence(model, tmp_path):
    text = (FIXTURES / "job.xlf").read_text(encoding="utf-8")
    (tmp_path / "de.xlf").write_text(text, encoding="utf-8")
    (tmp_path / "fr.xlf").write_text(text.replace("de-DE", "fr-FR"), encoding="utf-8")
    with pytest.raises(mtqe.InputError, match="left out 1 file"):
        mtqe.score(tmp_path, model=model)


def test_no_output_replaces_an_input_or_a_model(model, model_path, tmp_path):
    job = shutil.copy(FIXTURES / "job.tsv", tmp_path)
    with pytest.raises(mtqe.InputError, match="would overwrite"):
        model.save(job)
    for output in (job, model_path):
        with pytest.raises(mtqe.InputError):
            mtqe.score_to_file(job, output, model=model, format="tsv")
    assert mtqe.score(job, model=model_path)


def test_a_download_that_fails_is_a_network_error(model, monkeypatch, tmp_path):
    class BusyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(503)
            self.send_header("Retry-After", "0")
            self.end_headers()

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), BusyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        with pytest.raises(mtqe.NetworkError, match="--skip-check meaning"):
            mtqe.score([SAVE], model=model, threshold=15)
        hub.shutdown()


def test_a_full_disk_is_a_storage_error(model):
    with pytest.raises(mtqe.StorageError, match="/dev/full"):
        mtqe.score_to_file([SAVE], "/dev/full", model=model, format="tsv")
