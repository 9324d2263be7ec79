"""Where the data on screen came from, so that it can be read again in another way."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from linviz.data.dataset import Dataset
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

    def table(self, progress: Progress) -> Table:
        if isinstance(self.origin, Path):
            return read_table(self.origin, sheet=self.sheet, decimal=self.decimal, progress=progress)
        if isinstance(self.origin, str):
            return table_from_text(self.origin, decimal=self.decimal)
        return table_from_dataset(self.origin)

    def data(self, table: Table) -> Dataset:
        data = to_dataset(table, self.layout or guess_layout(table), classes=self.classes)
        return data.drawn_from(self.origin) if isinstance(self.origin, Dataset) else data
