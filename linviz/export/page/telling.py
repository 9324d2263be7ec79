"""A scene's words and formula, as the page's script is given them."""

from functools import cache
from typing import Any

from linviz.export.page.drawings import Artist, Table
from linviz.export.page.scenes import Scene
from linviz.narration import Story, narrator
from linviz.narration.story import Equation
from linviz.typesetting.linear import in_plain_text
from linviz.typesetting.tex import pieces, unescaped

_FORMULA_WIDTH = 336
_MATHS_SIZE = 18  # beside text of 16 pixels
_WORKING = ("formula", "code", "facts")


class Teller:
    """`bare` leaves out all but the headline. With `strict`, a stop holds no more than its slide does."""

    def __init__(self, artist: Artist, bare: bool = False, strict: bool = False) -> None:
        self._artist, self.bare, self.strict = artist, bare, strict
        self.words, self.listings, self.texts = Table(), Table(), Table()
        self._formula = cache(self._drawn_formula)

    def _drawn_formula(self, formula: tuple[Equation, ...]) -> dict[str, Any] | None:
        if not formula:
            return None
        spoken = "; ".join(f"{line.left} {line.right}".strip() for line in formula)
        return self._artist.formula(formula, _FORMULA_WIDTH)._asdict() | {"text": spoken}

    def caption(self, caption: str) -> list[Any]:
        """Its pieces: plain text, and drawings of what is between dollars."""
        drawn = self._artist.mathematics
        return [
            drawn(piece, _MATHS_SIZE)._asdict() | {"text": in_plain_text(piece) or piece}
            if is_mathematics
            else unescaped(piece)
            for piece, is_mathematics in pieces(caption)
            if piece
        ]

    def told(self, scene: Scene, t: float) -> int:
        """A stop's own words are not true until it is reached, so on the way there the step tells its story."""
        shot = scene.shot
        if shot.question is not None:
            return self.place(self._of_question(scene))
        if shot.stop is not None and t == 1:
            return self.place(self._of_stop(scene))
        story = shot.story(t)
        words = {"headline": [story.headline], "status": story.status}
        if not self.bare:
            words |= self._working(story, self._listing(scene)) | {"detail": story.detail, "remark": shot.remark(t)}
        return self.place(words | {"folded": _WORKING * (bool(shot.place) and not self.bare)})

    def place(self, words: dict[str, Any]) -> int:
        words = {name: value for name, value in words.items() if value}
        return self.words.place(words, repr(words))

    def _listing(self, scene: Scene) -> dict[str, str]:
        return narrator(scene.shot.run, scene.shot.demo.look.write).listing

    def _working(self, story: Story, code: Any) -> dict[str, Any]:
        working = {"formula": self._formula(story.formula), "facts": story.facts}
        if not code:
            return working
        lines = self.listings.place(tuple(line.expandtabs(4) for line in code.values()))
        return working | {"code": {"lines": lines, "lit": list(code).index(story.line) if story.line in code else -1}}

    def _of_stop(self, scene: Scene) -> dict[str, Any]:
        """What its author left off the slide is there for a student who asks."""
        shot, slide = scene.shot, scene.shot.slide()
        assert shot.stop is not None
        words = {"headline": self.caption(slide.headline), "caption": self.caption(slide.caption)}
        if self.strict or not slide.plots:
            return words | {"detail": slide.remark} | self._working(slide.story, slide.code)
        story, folded = shot.story(), [part for part in _WORKING if part not in shot.stop.parts]
        words["headline"] = words["headline"] or [story.headline]
        return words | {"detail": slide.remark, "folded": folded} | self._working(story, self._listing(scene))

    def _of_question(self, scene: Scene) -> dict[str, Any]:
        shot, slide = scene.shot, scene.shot.slide()
        assert shot.question is not None
        caption = "" if shot.question.choices and not shot.caption else slide.caption  # the page gives the verdict
        words = {"headline": self.caption(shot.question.prompt), "caption": self.caption(caption)}
        return words | self._working(slide.story if shot.asking else shot.question.working, slide.code)
