import json
import pickle

from conftest import FIXTURES

import mtqe


def test_a_saved_model_scores_as_it_did(model, model_path, job, command):
    loaded = mtqe.Model.load(model_path)
    rows = mtqe.score(job, model=model)
    assert mtqe.score(job, model=loaded) == rows == mtqe.score(job, model=str(model_path))
    assert loaded.info == json.loads(command("info", model_path, "-f", "json").stdout)
    assert (loaded.info.pair.target, loaded.info.training_rows) == ("de", 200)


def test_a_list_trains_the_model_that_its_file_does(post_edits, model_path, command, tmp_path):
    file, output = tmp_path / "edits.jsonl", tmp_path / "command.mtqe"
    file.write_text("".join(json.dumps(row) + "\n" for row in post_edits))
    command("train", file, "--kind", "fast", "-o", output)
    assert output.read_bytes() == model_path.read_bytes()


def test_an_evaluation_is_the_commands(offline, model_path, command):
    options = ["-m", model_path, "--skip-check", "meaning", "--max-heavy", 30, "-f", "json"]
    expected = json.loads(command("evaluate", FIXTURES / "recent.tsv", *options).stdout)
    evaluation = mtqe.evaluate(FIXTURES / "recent.tsv", max_heavy=30, **offline)
    assert evaluation == expected
    assert evaluation.guarantee.max_heavy_share == 0.3


def test_a_process_loads_a_pickled_model_once(model, job):
    first, second = (pickle.loads(pickle.dumps(model)) for _ in range(2))
    assert first is second
    assert mtqe.score(job, model=first) == mtqe.score(job, model=model)
    built_in = pickle.dumps(mtqe.Model.built_in())
    assert len(built_in) < 1000
    assert pickle.loads(built_in) is mtqe.Model.built_in()
