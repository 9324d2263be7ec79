import configparser
import sys

import pytest
from PIL import Image

from linviz.cli import main
from linviz.ui.export.icon import write_icon

linux = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")


@linux
def test_the_launcher_opens_demos_and_quotes_its_command(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my apps/$5%/python")
    assert main(["install-shortcut"]) == main(["install-shortcut"]) == 0
    parser = configparser.RawConfigParser()
    parser.read(tmp_path / "applications/linviz.desktop")
    entry = parser["Desktop Entry"]
    assert entry["Exec"] == r'"/my apps/\\$5%%/python" -m linviz --desktop %f'
    assert entry["MimeType"].rstrip(";") in (tmp_path / "mime/packages/linviz.xml").read_text()
    assert (tmp_path / entry["Icon"]).read_text().startswith("<svg")


@linux
def test_a_folder_that_cannot_be_made_is_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    assert main(["install-shortcut"]) == 2
    assert capsys.readouterr().err.startswith("linviz: Could not add the launcher")


@pytest.mark.parametrize("name", ["a.ico", "a.icns"])
def test_icons_have_the_drawing_and_clear_corners(name, tmp_path):
    write_icon(tmp_path / name)
    with Image.open(tmp_path / name) as icon:
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((icon.width // 2, icon.height // 12)) == (0x4F, 0x46, 0xE5, 255)
