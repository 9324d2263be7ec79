"""Export and Copy picture, in the File menu: what the window exports, and where to."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import QApplication, QDialog

from linviz.document.privacy import anonymous
from linviz.document.saving import SUFFIX
from linviz.errors import InputError
from linviz.export.request import FORMATS, Options, Steps
from linviz.files import file_stem
from linviz.numerics.compiling import no_compiling
from linviz.ui.host import Host
from linviz.views.view import Overlay

_MOST_COPIED_WIDTH = 3840  # the clipboard's picture is drawn and encoded on the GUI thread


class Exports:
    def __init__(self, host: Host, pins: Overlay) -> None:
        self._host, self.session, self._pins = host, host.session, pins
        self.kind, self.options = "png", Options()  # as last chosen
        add = partial(host.menus.add, "File")
        host.menus.separate("File")
        add("export", "Export…", "Ctrl+E", "Write a picture, pages, a film, a web page or a table.", self.ask)
        add("copy picture", "Copy picture", "Ctrl+Shift+C", "Copy this step, to paste into a slide.", self.copy)
        host.menus.separate("Lessons")
        tip = "Mark the folder of answers that students saved from a homework page."
        host.menus.add("Lessons", "mark homework", "Mark homework…", "", tip, self._mark)

    def _mark(self) -> None:
        from linviz.ui.export.homework_marks import mark_homework

        mark_homework(self._host)

    def ask(self) -> QDialog | None:
        from linviz.ui.export.dialog import ExportDialog

        if self._nothing_to_show():
            return None
        self._host.player.pause()
        dialog = ExportDialog(self._host.window(), self)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def _nothing_to_show(self) -> bool:
        if self.session.run is None:
            self._host.notice.say("There is no run to export yet. Add some points first.", bad=True)
        return self.session.run is None

    def picture(self, pixels: tuple[int, int], step: int | None = None) -> QImage:
        """Drawn at once, from the views that are on screen."""
        from linviz.export.shots import Shot
        from linviz.ui.export.painter import Slides

        shown, step = self.session.shown, self.session.step if step is None else step
        demo = replace(shown, step=step, between_beats=shown.between_beats and step == self.session.step)
        with no_compiling():
            return Slides(self.options, raster=True).image(Shot(self.session.stage, demo, overlay=self._pins), pixels)

    def copy(self, step: int | None = None) -> None:
        if not self._nothing_to_show():
            width, height = self.options.pixels("png")
            shrink = min(1, _MOST_COPIED_WIDTH / width)
            image = self.picture((round(width * shrink), round(height * shrink)), step)
            QApplication.clipboard().setImage(image)
            self._host.notice.say(f"Copied a picture of {image.width()} × {image.height()} pixels.")

    def ask_path(self, steps: Steps | None) -> Path | None:
        demo, parts = self.session.shown, []
        if self.kind == "csv":
            parts.append(self.options.table)
        elif self.kind == "pdf" and self.options.worksheet:
            parts.append("worksheet")
        elif self.kind == "html" and self.options.homework and steps is None:
            parts.append("homework")
        elif self.kind in ("png", "svg") and steps is not None:
            parts.append(f"step {steps.last}")
        title = " ".join([demo.title or f"{demo.data.name.split('.')[0]} {demo.algorithm.name}", *parts])
        kinds = f"{FORMATS[self.kind].title} (*.{self.kind})"
        return self._host.files.ask_path("Export", kinds, f"{file_stem(title)}.{self.kind}")

    def write(self, path: Path, steps: Steps | None) -> None:
        """In a worker, while the window goes on. The file shows the demo as it is now."""
        from linviz.export.worksheet import key_path
        from linviz.export.writing import export
        from linviz.ui.export.painter import QtPainter

        session, options, files = self.session, self.options, self._host.files
        demo, run = replace(session.shown, step=session.step), session.run
        if path.suffix.lower() in (SUFFIX, ".html"):
            if (leave_out := files.ask_to_leave_out(path)) is None:
                return
            demo, run = (anonymous(demo), None) if leave_out else (demo, run)
        # The dialog keeps each of these, but offers only one at a time.
        options = replace(options, variants="none") if steps is None else replace(options, homework=False)
        with_key = path.suffix.lower() == ".pdf" and options.worksheet
        names = f"“{path.name}”" + (f" and “{key_path(path).name}”" if with_key else "")
        folder = QUrl.fromLocalFile(path.absolute().parent)
        remedy = ("Open its folder", lambda: QDesktopServices.openUrl(folder))

        def written(notes: list[str]) -> None:
            self._host.notice.say(" ".join([f"Exported {names}.", *notes]), bool(notes), remedy)
            files.export_ended(job, worked=True)

        def failed(error: InputError) -> None:
            self._host.notice.say(str(error), bad=True)
            files.export_ended(job, worked=False)

        work = partial(export, demo, path, options, steps, run, painter=QtPainter())
        job = session.workers.start("Exporting", lambda job: work(job.progress), written, failed)
        files.export_began(job, path)
