"""The lessons that ship with linviz. Each is a TOML file in resources/lessons; docs/teaching.md has the format."""

import tomllib
from dataclasses import dataclass, field, replace
from typing import Any

from linviz.algorithms import named
from linviz.data import Dataset
from linviz.data.builtin import builtin
from linviz.data.generators import GENERATORS, Generator
from linviz.document.demo import CHOICE_LETTERS, END, ONE_IDEA, Demo, Stop
from linviz.document.staging import start_run
from linviz.resources import resource
from linviz.views import Look


@dataclass(frozen=True, eq=False)
class Lesson:
    """Listing lessons only reads their files. Data is made when one is opened, which belongs in a worker."""

    name: str
    title: str
    summary: str
    cover: int  # the stop that the thumbnail shows, from 1
    data: dict[str, dict[str, Any]]
    stop: list[dict[str, Any]]
    notation: str = "wb"  # in which the captions are written
    look: dict[str, Any] = field(default_factory=dict)  # of every stop, unless it says otherwise
    parts: list[str] | None = None  # likewise

    def demo(self) -> Demo:
        """The lesson, standing at its first stop."""
        sources = {name: _source(**recipe) for name, recipe in self.data.items()}
        stops: list[Stop] = []
        setting: dict[str, Any] = {}
        for written in self.stop:
            # A stop goes on with the run before it, unless it names an algorithm.
            setting = written if "algorithm" in written else setting
            data, generator = sources[setting["data"]]
            algorithm = named(setting["algorithm"]).changed(setting.get("options", {}))
            look = Look(notation=self.notation).changed(self.look | written.get("look", {}))
            demo = Demo(data, algorithm, generator, between_beats=written.get("between_beats", False), look=look)
            stops.append(_stop(replace(demo, step=_step(demo, written)), {"parts": self.parts} | written))
        return replace(stops[0].demo, title=self.title, stops=tuple(stops))


def shipped_lessons() -> list[Lesson]:
    paths = sorted(resource("lessons").glob("*.toml"))
    return [Lesson(path.stem.partition("-")[2], **tomllib.loads(path.read_text("utf-8"))) for path in paths]


def _source(
    times: float = 1, keep: list[str] | None = None, columns: list[str] | None = None, **recipe: Any
) -> tuple[Dataset, Generator | None]:
    generator = None
    if "generator" in recipe:
        generator = GENERATORS[recipe.pop("generator")]().changed(recipe)
        data = generator.make()
    elif "builtin" in recipe:
        data = builtin(recipe["builtin"])
    else:
        data = Dataset.of(recipe["points"], recipe.get("labels"), name=recipe["name"])
    if keep is not None:
        X = data.X.take([data.columns.index(name) for name in keep], axis=1)
        data, generator = replace(data, X=X, columns=keep), None
    if columns is not None:
        data, generator = replace(data, columns=columns), None
    if times != 1:
        data, generator = replace(data, X=data.X * times, name=f"{data.name} × {times:g}"), None
    return data, generator


def _stop(demo: Demo, written: dict[str, Any]) -> Stop:
    texts = {name: _unwrapped(written.get(name, "")) for name in ("caption", "headline", "notes", "explanation")}
    choices = tuple(written.get("choices", ()))
    correct = CHOICE_LETTERS.index(written["correct"]) if choices else -1
    parts = ONE_IDEA if written["parts"] is None else tuple(written["parts"])
    return Stop(demo, question=written.get("question", ""), parts=parts, choices=choices, correct=correct, **texts)


def _unwrapped(text: str) -> str:
    """Only an empty line breaks a line."""
    return "\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))


def _step(demo: Demo, written: dict[str, Any]) -> int:
    """Counting from a component's first step keeps a stop in place if an axis takes a step more to settle."""
    if written["step"] == "end":
        return END
    if "epoch" not in written:
        return int(written["step"])
    run = start_run(demo)
    run.finish()
    return run.epoch_start(written["epoch"]) + int(written["step"])
