"""Where the data on screen came from, so that it can be read again in another way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from linviz.data import Dataset
from linviz.data.reading import Layout, Table, guess_layout, read_table, table_from_text, to_dataset
from linviz.data.reading.sources import table_from_dataset
from linviz.errors import Progress


@dataclass(frozen=True)
class Source:
    origin: Path | str | Dataset  # a file, pasted cells, or data that is already in memory
    sheet: str | None = None
    decimal: str | None = None
    layout: Layout | None = None  # None is guessed
    classes: tuple[str, ...] | None = None
    asked: Mapping[str, Any] = field(default_factory=dict)  # of the guess, on the command line

    def table(self, progress: Progress) -> Table:
        if isinstance(self.origin, Path):
            return read_table(self.origin, sheet=self.sheet, decimal=self.decimal, progress=progress)
        if isinstance(self.origin, str):
            return table_from_text(self.origin, decimal=self.decimal)
        return table_from_dataset(self.origin)

    def guess(self, table: Table) -> Layout:
        return guess_layout(table, **self.asked)

    def data(self, table: Table) -> Dataset:
        data = to_dataset(table, self.layout or self.guess(table), classes=self.classes)
        return data.drawn_from(self.origin) if isinstance(self.origin, Dataset) else data
