"""Declared options. One declaration gives the Python keyword, the CLI setting, the form and the saved form."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self, dataclass_transform

import numpy as np

from linviz.errors import OptionError

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


class Kind:
    """What values an option takes. `parse` accepts both Python values and typed text."""

    def parse(self, value: Any) -> Any:
        """Return the value in its one plain form, or raise ValueError with what it must be."""
        raise NotImplementedError

    def text(self, value: Any) -> str:
        return str(value)


def _number(value: Any) -> float:
    if isinstance(value, bool | np.bool_):
        raise ValueError(value)
    if isinstance(value, str):
        value = value.replace("−", "-").strip()
    try:
        return float(value)
    except (TypeError, OverflowError):
        raise ValueError(value) from None


def _number_text(value: float) -> str:
    return repr(value).removesuffix(".0")


def _word(value: Any, words: tuple[str, ...]) -> str | None:
    word = "auto" if value is None else value.strip().lower() if isinstance(value, str) else None
    return word if word in words else None


@dataclass(frozen=True)
class Number(Kind):
    least: float = 0
    most: float = math.inf
    positive: bool = False
    whole: bool = False
    words: tuple[str, ...] = ()

    def parse(self, value: Any) -> Any:
        if word := _word(value, self.words):
            return word
        if isinstance(value, str) and "," in value:
            # 10,000 points and a rate of 0,5 are both clear. A rate of 1,000 is not.
            grouped = _GROUPED.fullmatch(value.strip())
            if self.whole == bool(grouped):
                value = value.replace(",", "" if grouped else ".")
        try:
            number = _number(value)
        except ValueError:
            number = math.nan
        fits = math.isfinite(number) and self.least <= number <= self.most
        if not fits or (self.positive and number == 0) or (self.whole and not number.is_integer()):
            raise ValueError(self._wanted())
        return int(number) if self.whole else number

    def _wanted(self) -> str:
        noun = "a whole number" if self.whole else "a finite number"
        if self.positive:
            limits = "above 0"
        elif math.isinf(self.most):
            limits = f"of at least {self.least:,}"
        else:
            limits = f"from {self.least:,} to {self.most:,}"
        return " or ".join([f"{noun} {limits}", *self.words])

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else _number_text(value)


@dataclass(frozen=True)
class Vector(Kind):
    words: tuple[str, ...] = ()

    def parse(self, value: Any) -> Any:
        if word := _word(value, self.words):
            return word
        try:
            if isinstance(value, str):
                text = value.strip().strip("()[] ")
                # Semicolons part the numbers where the comma is the decimal mark.
                parts = text.replace(",", ".").split(";") if ";" in text else re.split(r"\s*,\s*|\s+", text)
            else:
                parts = np.ravel(value).tolist()
            numbers = tuple(_number(part) for part in parts)
        except ValueError:
            numbers = ()
        if not numbers or not all(map(math.isfinite, numbers)):
            raise ValueError(" or ".join(["finite numbers parted by commas", *self.words]))
        return numbers

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else ", ".join(map(_number_text, value))


@dataclass(frozen=True)
class Choice(Kind):
    titles: Mapping[str, str]

    def parse(self, value: Any) -> Any:
        if word := _word(value, tuple(self.titles)):
            return word
        raise ValueError(" or ".join(self.titles))


class Switch(Kind):
    def parse(self, value: Any) -> Any:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError("true or false")
        return word in ("true", "yes", "on", "1")

    def text(self, value: Any) -> str:
        return str(value).lower()


class Words(Kind):
    def parse(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise ValueError("text")
        return value


SEED = Number(whole=True, most=2**32 - 1)
POSITIVE_OR_AUTO = Number(positive=True, words=("auto",))


@dataclass(frozen=True)
class Option:
    label: str
    kind: Kind
    help: str
    group: str  # "main" is always on screen, "transform" sits with the data, "more" is folded away
    default: Any


def option(default: Any, label: str, kind: Kind, help: str, group: str = "main") -> Any:
    """Declare a field of a `Configurable`."""
    return field(default=default, metadata={"option": Option(label, kind, help, group, default)})


def transform_option(label: str, help: str, default: bool = False) -> Any:
    return option(default, label, Switch(), help, "transform")


def rate_option(help: str) -> Any:
    return option("auto", "Rate η", POSITIVE_OR_AUTO, help)


def limit_option(label: str, help: str, most: int = 10**9) -> Any:
    """On steps or epochs."""
    return option("auto", label, Number(1, most, whole=True, words=("auto",)), help, "more")


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, kw_only=True)
class Configurable:
    """Its fields are all options, checked when it is made. Each subclass becomes a frozen dataclass by itself."""

    def __init_subclass__(cls) -> None:
        if cls.__annotations__ or len(cls.__bases__) > 1:  # or else it has just its parent's fields
            dataclass(frozen=True, kw_only=True)(cls)

    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            value = getattr(self, name)
            try:
                object.__setattr__(self, name, declared.kind.parse(value))
            except ValueError as error:
                shown = " ".join(str(value).split())[:40]
                raise OptionError(name, f"{name} must be {error}, not “{shown}”.") from None

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        return {entry.name: entry.metadata["option"] for entry in fields(cls)}

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.options()}

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """A copy with other values, which may come from a command line or a file."""
        for name in settings:
            if name not in self.options():
                raise OptionError(name, f"There is no option “{name}”. Use {', '.join(self.options())}.")
        return replace(self, **settings)
