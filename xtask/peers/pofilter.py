"""The speed of the standard tests of translate-toolkit's pofilter, without reading any file."""

from translate.filters.checks import CheckerConfig, StandardChecker
from translate.storage.pypo import pounit

from exchange import Request, best_seconds, serve


def seconds(request: Request) -> float:
    jobs = []
    for language, rows in request["languages"]:
        checker = StandardChecker(checkerconfig=CheckerConfig(targetlanguage=language))
        for source, target in rows:
            unit = pounit(source)
            unit.target = target
            jobs.append((checker, unit))
    return best_seconds(
        request["runs"], lambda: [checker.run_filters(unit) for checker, unit in jobs]
    )


if __name__ == "__main__":
    serve(seconds)
