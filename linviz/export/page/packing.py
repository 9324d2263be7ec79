"""Put a page's contents, fonts, style and script into one file."""

import base64
import gzip
import hashlib
import html
import io
import json
import string
from typing import Any

from linviz.resources import resource

_FONTS = {"text": "Inter-Regular.otf", "bold": "Inter-SemiBold.otf", "maths": "STIXTwoMath-Regular.ttf"}


def packed(contents: dict[str, Any], letters: dict[str, set[str]], colours: dict[str, tuple[str, str]]) -> str:
    """Users' words travel only in the contents, which the script shows as text, and in the escaped title."""
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    scripts = ["drawing.js", "player.js", *["exercises.js"] * bool(contents["questions"])]
    parts = {name: resource(f"page/{name}").read_text("utf-8") for name in ("page.html", "page.css", *scripts)}
    script = "".join(parts[name] for name in scripts)
    words = {*text, *script, *parts["page.html"], *string.printable}
    fonts = {face: _subset(name, letters[face] if face == "maths" else words) for face, name in _FONTS.items()}
    light, dark = ("".join(f"--{role}:{pair[side]};" for role, pair in colours.items()) for side in (0, 1))
    return string.Template(parts["page.html"]).substitute(
        title=html.escape(contents["title"]),
        icon=_base64(resource("icons/linviz.svg").read_bytes()),
        style=string.Template(parts["page.css"]).substitute(light=light, dark=dark, **fonts),
        contents=_base64(gzip.compress(text.encode("utf-8", "replace"), 6, mtime=0)),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _subset(name: str, letters: set[str]) -> str:
    """The font with just these letters."""
    from fontTools import subset

    options = subset.Options(layout_features=["kern"], hinting=False, flavor="woff")
    options.drop_tables += ["MATH", "GSUB"]
    font = subset.load_font(str(resource(f"fonts/{name}")), options, dontLoadGlyphNames=True)
    subsetter, file = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(unicodes=map(ord, {*letters, " "}))
    names = font["name"]  # they hold the licence, and looking for unused ones is slow
    del font["name"]
    subsetter.subset(font)
    font["name"] = names
    subset.save_font(font, file, options)
    return _base64(file.getvalue())
