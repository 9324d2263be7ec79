from linviz.document.demo import END, Demo
from linviz.document.staging import final_stage
from linviz.views import Look, Viewport, added_marks
from linviz.views.marks import Still, Text


class Frames:
    """One view of a finished run, which can be drawn at any step."""

    def __init__(self, algorithm, data, view, size=(740, 440), **look):
        self.stage = final_stage(Demo(data, algorithm, look=Look(main=view, **look)))
        self.run, self.view, self.size = self.stage.run, self.stage.views["main"], size
        assert self.view.name == view

    def coordinates(self, step=END, t=1.0):
        return self.view.coordinates(self.stage.moment(step, t), self.size[0] / self.size[1])

    def viewport(self, step=END, t=1.0):
        return Viewport(self.coordinates(step, t).box, *self.size)

    def marks(self, kind, step=END, t=1.0, **having):
        moment, viewport = self.stage.moment(step, t), self.viewport(step, t)
        marks = self.view.marks(moment, viewport) + added_marks(self.view, moment, viewport)
        marks = [inner for mark in marks for inner in (mark.marks if isinstance(mark, Still) else [mark])]
        return [m for m in marks if isinstance(m, kind) and all(getattr(m, k) == v for k, v in having.items())]

    def texts(self, step=END):
        return [mark.text for mark in self.marks(Text, step)]
