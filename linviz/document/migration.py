"""Brings the document of an older .linviz file up to the present format."""

from typing import Any

from linviz.typesetting.tex import escaped

# A breakpoint holds the text of its line. These lines of pseudo-code have been reworded since.
_REWORDED = {
    "if z is misclassified": "if it is misclassified",
    "M ← the points with": "M ← those with",
    "w ← w + η Σ z, over z in M": "w ← w + η Σ z",
    "a ← Σ⁻¹": "w ← Σ⁻¹",
    "− a · (μ₊": "− w · (μ₊",
    "while some z has w": "while some w",
    "w[c] ← w[c] + η (1, x)": "add η (1, x) to w[c]",
    "w[r] ← w[r] − η (1, x)": "take η (1, x) from w[r]",
    "    (P whitens)": "",
}
# Every slide had the same parts, and no words of its own but the caption.
_OLD_SLIDE: dict[str, Any] = {"parts": ["plot", "change", "headline", "formula", "left"], "headline": "", "notes": ""}
_OLD_SLIDE |= {"choices": [], "correct": -1, "explanation": ""}


def from_version_1(demo: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had one notation, no stop between the beats, and no mathematics in captions."""
    stops = [
        stop | _OLD_SLIDE | {"demo": from_version_1(stop["demo"]), "caption": escaped(stop["caption"])}
        for stop in demo["stops"]
    ]
    pins = [pin | {"demo": from_version_1(pin["demo"])} for pin in demo["pins"]]
    changes = {"look": demo["look"] | {"notation": "flipped"}, "between_beats": False, "stops": stops, "pins": pins}
    return demo | changes | {"breakpoints": list(map(_reworded, demo["breakpoints"]))}


def _reworded(breakpoint: dict[str, Any]) -> dict[str, Any]:
    if breakpoint.get("kind") != "line":
        return breakpoint
    value = breakpoint.get("value", "")
    for old, new in _REWORDED.items():
        value = value.replace(old, new)
    return breakpoint | {"value": value}
