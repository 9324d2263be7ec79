"""A film as H.264 in MP4, in the form that slide programs and browsers play."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from linviz.errors import InputError, Progress
from linviz.export.film import Film

_INSTALL = {"win32": "winget install ffmpeg", "darwin": "brew install ffmpeg"}
_ENCODING = (
    "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc bt709 -pix_fmt yuv420p "
    "-c:v libx264 -preset veryfast -crf 20 -movflags +faststart -f mp4 -y"
)


def find_ffmpeg() -> str:
    if found := shutil.which("ffmpeg"):
        return found
    with suppress(ImportError, RuntimeError):
        import imageio_ffmpeg

        return str(imageio_ffmpeg.get_ffmpeg_exe())
    how = f"“{_INSTALL.get(sys.platform, 'sudo apt-get install ffmpeg')}”"
    if not getattr(sys, "frozen", False):
        how += " or “pip install imageio-ffmpeg” (the video extra)"
    raise InputError(f"MP4 needs ffmpeg, which was not found. Get it with {how}. A GIF needs nothing more.")


def write_mp4(path: Path, film: Film, progress: Progress) -> None:
    source = f"-v error -f rawvideo -pix_fmt bgr0 -s {film.size[0]}x{film.size[1]} -r {film.rate} -i -"
    with TemporaryFile() as complaints:
        encoder = subprocess.Popen(
            [find_ffmpeg(), *source.split(), *_ENCODING.split(), f"file:{path}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert encoder.stdin is not None
        whole = False
        try:
            with suppress(OSError), encoder.stdin as pipe:  # if the pipe breaks, ffmpeg has said why
                for pixels, ticks in film.play(progress):
                    pipe.writelines([pixels.data] * ticks)
                whole = True
            encoder.wait()
        finally:
            encoder.kill()
            encoder.wait()
        if encoder.returncode or not whole:
            complaints.seek(0)
            said = complaints.readline(300).decode(errors="replace").strip().rstrip(".")
            reason = said or f"it ended with status {encoder.returncode}"
            raise InputError(f"ffmpeg could not write the video: {reason}.")
