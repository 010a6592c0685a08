"""Our own Python package, as its users call it: its rows, and its speed."""

import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import mtqe

from exchange import Request, best_seconds, serve


def rows(request: Request) -> list[dict[str, Any]]:
    return [dict(row) for row in mtqe.score(request["job"], **request["options"])]


def spark_rows(request: Request) -> Any:
    """From Parquet to Parquet, on two executor processes."""
    import pyarrow as pa
    import pyarrow.parquet as pq
    from mtqe import spark
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master("local-cluster[2,1,1024]")
    builder = builder.config("spark.ui.enabled", "false")
    with builder.getOrCreate() as session, tempfile.TemporaryDirectory() as folder:
        pq.write_table(pa.Table.from_pylist(request["job"]), f"{folder}/in")
        frame = session.read.parquet(f"{folder}/in").repartition(4)
        spark.score(frame, words=True, **request["options"]).write.parquet(f"{folder}/out")
        return pq.read_table(f"{folder}/out").sort_by("id").to_pylist()


def ter_seconds(request: Request) -> float:
    segments = request["segments"]
    return best_seconds(request["runs"], lambda: [mtqe.sentence_ter(*one) for one in segments])


def score_seconds(request: Request) -> float:
    options = {"model": mtqe.Model.load(request["model"]), "threads": request["threads"]}
    return best_seconds(
        request["runs"], lambda: [row.hter for row in mtqe.score(request["job"], **options)]
    )


TASKS: dict[str, Callable[[Request], object]] = {
    task.__name__: task for task in (rows, spark_rows, ter_seconds, score_seconds)
}

if __name__ == "__main__":
    serve(lambda request: TASKS[request["task"]](request))
