"""Real Spark, with two executor processes on loopback. It needs Java."""

import os
import signal
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession

import mtqe
import mtqe.spark

FIELDS = ["status", "hter", "low", "high", "verdict", "findings", "risk", "word_count", "words"]
PARTITIONS = 8


@pytest.fixture(scope="module")
def spark():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.execution.arrow.maxRecordsPerBatch", "50")
        .config("spark.sql.files.maxPartitionBytes", "4m")
        .getOrCreate()
    )
    yield session
    session.stop()


def write_parts(folder, rows):
    folder.mkdir()
    table = pa.Table.from_pylist(rows)
    size = -(-len(rows) // PARTITIONS)
    for part in range(PARTITIONS):
        pq.write_table(table.slice(part * size, size), folder / f"{part}.parquet")
    return str(folder)


def read_sorted(folder):
    return pq.read_table(folder).sort_by("key").to_pylist()


def test_parquet_to_parquet_gives_pythons_rows(spark, job, offline, tmp_path):
    job = [*job, {"src": None, "mt": None}, {"src": "Take 2 mg.", "mt": "Nehmen Sie 20 mg."}]
    long = {"src": "Save.", "mt": "x" * 20_001}
    rows = [{"key": key, "HTER": 1.5, **one} for key, one in enumerate([long, *job])]
    frame = spark.read.parquet(write_parts(tmp_path / "in", rows))
    scored = mtqe.spark.score(frame, threshold=15, words=True, **offline)
    scored.write.parquet(str(tmp_path / "out"))

    first, *found = read_sorted(tmp_path / "out")
    assert (first["status"], first["verdict"], first["input_HTER"]) == ("too-long", None, 1.5)
    options = {**offline, "skip_check": "meaning,consistency"}
    expected = mtqe.score(job, threshold=15, **options)
    assert [[row[name] for name in FIELDS] for row in found] == [
        [row[name] for name in FIELDS] for row in expected
    ]


def test_a_killed_executor_loses_and_repeats_no_row(spark, job, model, tmp_path):
    rows = [{"key": key, **one} for key, one in enumerate(job * 6)]
    marker, workers = tmp_path / "killed", tmp_path / "workers"
    workers.mkdir()

    def kill_once(batches):
        for number, batch in enumerate(batches):
            yield batch
            # Part of this task's rows have gone on to the writer by now.
            if number == 1 and batch["key"][0].as_py() > len(rows) // 2:
                try:
                    marker.touch(exist_ok=False)
                except FileExistsError:
                    continue
                # This worker's parent is the daemon that its executor started.
                status = Path(f"/proc/{os.getppid()}/stat").read_text()
                executor = int(status.rpartition(")")[2].split()[1])
                command = Path(f"/proc/{executor}/cmdline").read_text()
                assert "CoarseGrainedExecutorBackend" in command
                marker.write_text(str(executor))
                os.kill(executor, signal.SIGKILL)

    def note_worker(batches):
        yield from batches
        loads = mtqe._model._from_bytes.cache_info()
        names = (task / "comm" for task in Path("/proc/self/task").iterdir())
        threads = sum(name.read_text().startswith("mtqe-") for name in names)
        (workers / str(os.getpid())).write_text(f"{loads.misses} {threads}")

    frame = mtqe.spark.score(spark.read.parquet(write_parts(tmp_path / "in", rows)), model=model)
    frame.mapInArrow(kill_once, frame.schema).write.parquet(str(tmp_path / "out"))

    assert int(marker.read_text()) > 0
    found = read_sorted(tmp_path / "out")
    assert [row["key"] for row in found] == list(range(len(rows)))
    assert [row["hter"] for row in found] == [row.hter for row in mtqe.score(job, model=model)] * 6

    # Each worker that has scored has loaded the model once, and has a thread for its task's core.
    spark.range(16, numPartitions=16).mapInArrow(note_worker, "id long").collect()
    assert {path.read_text() for path in workers.iterdir()} - {"0 0"} == {"1 1"}


def test_what_would_differ_between_partitions_or_fail_in_each_is_refused_at_once(spark, model):
    frame = spark.range(1).selectExpr("'Save.' as src", "'Sichern.' as mt", "id")
    with pytest.raises(mtqe.InputError, match="add pair"):
        mtqe.spark.score(frame)
    with pytest.raises(mtqe.InputError, match="no string column is called `id`"):
        mtqe.spark.score(frame, model=model, mt_column="id")
    with pytest.raises(mtqe.InputError, match="en-de"):
        mtqe.spark.score(frame, model=model, pair="en-fr")
