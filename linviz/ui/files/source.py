"""Where the data on screen came from, so that it can be read again in another way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linviz.data import Dataset
from linviz.data.reading import Layout, Table, guess_layout, read_table, to_dataset
from linviz.data.reading.sources import Pasted
from linviz.errors import Progress


@dataclass(frozen=True)
class Source:
    origin: Path | tuple[Path, ...] | Pasted | Dataset  # files, pasted cells, or data that is already in memory
    reading: Mapping[str, Any] = field(default_factory=dict)  # the options of `read_table`
    asked: Mapping[str, Any] = field(default_factory=dict)  # and those of `guess_layout`
    layout: Layout | None = None  # None is guessed
    classes: tuple[str, ...] | None = None

    def table(self, progress: Progress) -> Table:
        return read_table(self.origin, header=self.asked.get("header"), progress=progress, **self.reading)

    def guess(self, table: Table) -> Layout:
        return guess_layout(table, classes=self.classes, **self.asked)

    def data(self, table: Table) -> Dataset:
        data = to_dataset(table, self.layout or self.guess(table), classes=self.classes)
        return data.drawn_from(self.origin) if isinstance(self.origin, Dataset) else data
