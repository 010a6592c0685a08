"""The GIL, Ctrl-C, progress and other processes."""

import functools
import multiprocessing
import signal
import subprocess
import sys
import threading

import pytest

import mtqe


@pytest.fixture
def long_job(job):
    return job * 2000


class Stop(Exception):
    pass


def test_other_threads_run_while_it_works(model, long_job):
    ticks, seen, is_done = [], [], threading.Event()

    def tick():
        while not is_done.wait(0.001):
            ticks.append(None)

    # It calls nothing that lets go of the GIL.
    def progress(stage, done, total):
        seen.append(len(ticks))
        if len(seen) == 4:
            raise Stop

    threading.Thread(target=tick).start()
    with pytest.raises(Stop):
        mtqe.score(long_job, model=model, progress=progress)
    is_done.set()
    assert seen[-1] > seen[0] + len(seen)


def test_ctrl_c_stops_it_and_leaves_no_file(model, long_job, tmp_path):
    # A shell starts a job in the background with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    steps = []

    def progress(stage, done, total):
        steps.append((stage, done, total))
        if len(steps) == 1:
            threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()

    with pytest.raises(KeyboardInterrupt):
        mtqe.score_to_file(long_job, tmp_path / "out.tsv", model=model, progress=progress)
    stage, done, total = steps[-1]
    assert (stage, total) == ("Scoring", len(long_job))
    assert done < total
    assert not list(tmp_path.iterdir())


def test_progress_is_drawn_on_request_only(model, job, capsys, monkeypatch):
    monkeypatch.setattr("mtqe._progress._QUIET_SECONDS", 0)
    mtqe.score(job, model=model)
    assert capsys.readouterr().err == ""
    mtqe.score(job, model=model, progress=True)
    assert "Scoring 100%" in capsys.readouterr().err


def test_notices_go_to_the_logger(model, tmp_path, caplog):
    (tmp_path / "job.tsv").write_bytes("src\tmt\nOpen the door.\tÖffne die Tür.\n".encode("cp1252"))
    mtqe.score([{"src": "Open the door.", "mt": "Öffne die Tür."}], model=model)
    assert not caplog.records
    assert mtqe.score(tmp_path / "job.tsv", model=model)[0].mt == "Öffne die Tür."
    assert "windows-1252" in caplog.text
    french = "Cliquez sur le bouton pour enregistrer le fichier et fermer la fenêtre."
    mtqe.score([{"src": "Click the button to save the file.", "mt": french}], model=model)
    assert "seems to be en-fr, and is read as en-de" in caplog.text


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_give_the_same_rows(method, model, job):
    # The parent's threads are running by now, and a child of `fork` has none of them.
    score = functools.partial(mtqe.score, model=model)
    parts = [job[:20], job[20:40]]
    expected = [score(part) for part in parts]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(score, parts).get(timeout=120) == expected


def test_it_imports_no_other_package():
    code = "import sys; old = set(sys.modules); import mtqe; print(*set(sys.modules) - old)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.split(".")[0] for name in modules} - sys.stdlib_module_names == {"mtqe"}
