"""Reads small files before their turn, side by side. DuckDB spreads only a large file over the cores by itself."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from moonmart.ingest.layout import ReadOptions
from moonmart.ingest.reading import Reading
from moonmart.ingest.source import Source

SMALL_FILE_BYTES = 4 << 20
"""A reading cannot be called off, and each has its own memory limit, so only those that end soon are started early."""
MOST_THREADS = 4

Job = tuple[Source, str, ReadOptions]
"""A file, its kind, and how to read it."""


class ReadAhead:
    def __init__(self, read: Callable[[Source, str, ReadOptions], Reading]) -> None:
        self._read = read
        self._started: dict[Job, Future[Reading]] = {}

    @contextmanager
    def expecting(self, jobs: Iterable[Job]) -> Iterator[None]:
        pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            for job in dict.fromkeys(jobs):
                if job[0].content.stat().st_size <= SMALL_FILE_BYTES:
                    self._started[job] = pool.submit(self._read, *job)
            yield
        finally:
            self._started.clear()
            pool.shutdown(cancel_futures=True)

    def result(self, job: Job) -> Reading:
        """The reading, or the error that it ended in, whether or not it was started early."""
        return self._started.pop(job).result() if job in self._started else self._read(*job)
