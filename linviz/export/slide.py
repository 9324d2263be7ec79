"""What a slide holds. The presenter and every export fill one in, and one layout places its parts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from linviz.narration.story import Story


@dataclass(frozen=True)
class Slide:
    """The headline is at the top and the caption at the bottom. The rest of the words go beside the large plot."""

    story: Story  # its detail, facts and lit line are shown if it has them and they fit
    caption: str
    plots: Mapping[str, str]  # by slot, each with its title or ""
    footer: tuple[str, str]  # left and right
    remark: str = ""
    code: Mapping[str, str] = field(default_factory=dict)
    headline_colour: str = "ink"
    footer_colour: str = "muted"
    # Room is kept for these, so that the plots stand still from step to step.
    longest_caption: str = "\n"
    formula_lines: int = 0
