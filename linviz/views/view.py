"""A view turns a moment of a run into marks. It knows nothing of Qt, so the window and exports share it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from linviz.data import Floats
from linviz.engine import Block, Run
from linviz.narration import Numbers, Story, narrator
from linviz.narration.narrator import MISTAKE
from linviz.narration.notation import Terms
from linviz.narration.story import Phase
from linviz.views.geometry import Ticks, eased, size
from linviz.views.look import Look
from linviz.views.marks import Arrow, Box, Colour, Mark, Spread, Text

# A step tells its story in three parts: the cause, the vector that is added, and the move.
CAUSE_SHOWN, VECTOR_SHOWN = 0.25, 0.5


@dataclass(frozen=True, eq=False)
class Moment:
    """The way from `before` to `state`. At rest t is 1, and at step 0 the two states are the same."""

    before: Any
    state: Any
    look: Look
    overview: Block | None  # the known states, or an even sample of them
    t: float = 1.0
    hurried: bool = False  # another frame follows at once, so large data may be thinned
    live: bool = True  # False in an export, where nothing can be dragged
    concealed: bool = False  # a question is open, so nothing may say what is wrong, how far off, or what comes next
    bare: bool = False  # a slide shows the result alone, without the marks of the step that led to it

    def concealing(self) -> "Moment":
        return replace(self, look=replace(self.look, exact=False, future=False), concealed=True)

    @property
    def added(self) -> float:
        """How much of the vector has been drawn."""
        return eased(self.t, CAUSE_SHOWN, VECTOR_SHOWN)

    @property
    def moved(self) -> float:
        """How far the line or axis has moved."""
        return eased(self.t, VECTOR_SHOWN)

    @property
    def shown(self) -> Any:
        """The state that things which cannot ease belong to."""
        return self.state if self.moved > 0.5 else self.before

    @property
    def step(self) -> float:
        return float(self.before.step + (self.state.step - self.before.step) * self.moved)

    @property
    def weights(self) -> Floats:
        alike = self.before.weights.shape == self.state.weights.shape
        if self.moved == 1 or not alike or not np.isfinite(self.state.weights).all():
            return np.asarray(self.shown.weights)
        return np.asarray(self.before.weights + (self.state.weights - self.before.weights) * self.moved)

    @property
    def ended(self) -> bool:
        """The last step has been told, and the picture is the result."""
        return self.state.outcome is not None and self.t == 1

    @property
    def write(self) -> Numbers:
        return self.look.write

    @property
    def phase(self) -> Phase:
        return "rest" if self.t == 1 or self.before is self.state else "move" if self.moved else "cause"

    def story(self, run: Run) -> Story:
        """The words that are true of this frame."""
        words = narrator(run, self.write)
        story = words.during(self.before, self.state, self.phase)
        if self.shown is self.state or story.beat == MISTAKE:
            return story
        with np.errstate(all="ignore"):
            return replace(story, status=words.status(self.shown))


@dataclass(frozen=True)
class Viewport:
    box: Box
    width: float  # in pixels at normal text size
    height: float
    roomy: bool = True  # False in a small plot, which has no legend and should leave out detail

    @property
    def pixel(self) -> Floats:
        """The size of a pixel in the plot's units, across and up."""
        return size(self.box) / (self.width, self.height)

    def marker_size(self, rows: int) -> float:
        pixels = 11 if rows <= 20 else 8.5 if rows <= 250 else 6.5 if rows <= 1000 else 5
        return pixels if self.roomy else pixels * 0.6


M = TypeVar("M")


@dataclass(frozen=True)
class Coordinates:
    box: Box  # what is shown until the user zooms
    x_label: str = ""
    y_label: str = ""
    equal: bool = False  # `box` has equal scales, and a zoom must keep them
    note: str = ""  # what a viewer must know to read the picture rightly
    x_ticks: Ticks | None = None  # None is automatic; () hides the axis
    y_ticks: Ticks | None = None
    whole_x: bool = False  # x counts something, so automatic ticks are whole numbers
    grid: bool = False
    strip_rows: int = 0  # room under a large plot for the view's `spreads`


class View(Generic[M]):
    """Made on a worker thread, where `prepare` may do slow work. `coordinates` and `marks` then run in every frame."""

    needs: ClassVar[type | tuple[type, ...]] = object  # the kind of model that it can show
    offers: ClassVar[dict[str, str]] = {}  # its `titles`, if they are always the same
    uses_overview: ClassVar[bool] = True  # made again whenever the run has grown
    turnable: ClassVar[bool] = False  # dragging changes the look's yaw and pitch
    by_step: ClassVar[bool] = False  # x is the step
    title_names_x = False  # so a small plot needs no label there

    @classmethod
    def titles(cls, run: Run, model: M) -> dict[str, str]:
        """Each name under which it is offered for this run, with its title."""
        return cls.offers

    @classmethod
    def offered(cls, run: Run) -> dict[str, str]:
        return cls.titles(run, run.first_model) if issubclass(type(run.first_model), cls.needs) else {}

    def __init__(self, name: str, run: Run, look: Look, overview: Block) -> None:
        self.name, self.title, self.run, self.narrator = name, self.offered(run).get(name, name), run, narrator(run)
        self.model: M = run.first_model  # for what is the same at every step
        self.at: Callable[[Any], M] = run.model  # gives the model of a state
        self.look, self.overview = look, overview  # as they were when it was made: a moment has the present ones
        self.prepare()

    def prepare(self) -> None:
        pass

    def coordinates(self, moment: Moment, aspect: float) -> Coordinates:
        """`aspect` is the plot's width over its height."""
        raise NotImplementedError

    def marks(self, moment: Moment, viewport: Viewport) -> list[Mark]:
        raise NotImplementedError

    def spreads(self, moment: Moment) -> list[Spread]:
        return []

    def words(self, moment: Moment) -> Any:
        """The narrator, in this frame's notation."""
        return narrator(self.run, moment.write)

    def spell(self, moment: Moment, text: str) -> str:
        """With this frame's letters. The text must hold none of the user's words."""
        return str(self.words(moment).spell(text))

    def terms(self, moment: Moment) -> Terms:
        """A classifier's, which have still to be spelled."""
        return cast(Terms, self.words(moment).terms)

    def heading(self, look: Look) -> str:
        """The title, in the look's letters."""
        return narrator(self.run, look.write).spell(self.title)

    def arrow(self, moment: Moment, tail: ArrayLike, tip: ArrayLike, name: str = "w") -> Arrow:
        """A vector, with its name typeset in this frame's letters."""
        return Arrow(tail, tip, width=2.6, text=self.spell(moment, name), maths=True)

    def step_at(self, moment: Moment, xy: Floats, viewport: Viewport) -> int | None:
        """The step to which a click here leads."""
        return round(xy[0]) if self.by_step else None


Overlay = Callable[[View[Any], Moment, Viewport], list[Mark]]  # marks that go over those of a view


FLAT = 2.3  # `coordinates` knows only its aspect, and a plot flatter than this is most likely a small one
_SPACING = 18  # pixels from one caption to the next


class Memo(Generic[M]):
    """Keeps one result for as long as its key stays the same, so that the painter can keep its image too."""

    def __init__(self) -> None:
        self._kept: tuple[object, M] | None = None

    def get(self, key: object, make: Callable[[], M]) -> M:
        kept = self._kept
        if kept is None or kept[0] != key:
            self._kept = kept = key, make()
        return kept[1]


def caption(viewport: Viewport, text: str, colour: Colour = "ink", place: int = 0, right: bool = True) -> Text:
    """Words in a top corner. Unlike a note, they show in a small plot too."""
    inset = np.array([-1 if right else 1, -1]) * (9 if viewport.roomy else 3) - (0, place * _SPACING)
    corner = np.array([viewport.box[right], viewport.box[3]])
    return Text(corner + inset * viewport.pixel, text, colour, (float(right), 0), bold=viewport.roomy, plate=True)


def named_ticks(names: Sequence[object], most: int, first: float = 0) -> Ticks:
    """A tick for each name, one unit apart, or for every so many of them."""
    every = -(-len(names) // most)
    return tuple((first + place, str(names[place])) for place in range(0, len(names), every))


def sample_note(shown: int, rows: int) -> str:
    return f"Drawn from an even sample of {shown:,} of the {rows:,} rows." if shown < rows else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
