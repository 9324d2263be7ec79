"""The changes that a user asks for, each with what must follow from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from linviz.algorithms import PCA, Perceptron, named
from linviz.data import REST, Dataset, Generator
from linviz.data.builtin import dozen
from linviz.data.limits import MAX_CLASSIFIED_COLUMNS
from linviz.document.demo import END, Demo
from linviz.engine import Algorithm
from linviz.narration import Fix

_TRANSFORMS = ("centre", "standardise", "lift", "scores", "held_out", "divisor")


def takes_two_classes(algorithm: Algorithm) -> bool:
    return algorithm.needs_labels and not algorithm.many_classes


def _can_be_classified(data: Dataset) -> bool:
    return data.codes is not None and len(data.columns) <= MAX_CLASSIFIED_COLUMNS


def _restarted(demo: Demo, **changes: Any) -> Demo:
    """At step 0, fitted to the plot, and with two classes chosen if the algorithm takes no more."""
    if changes.get("data", demo.data) is not demo.data:
        # Pins of other data would mean nothing here, and must not travel unseen in the saved demo.
        made_again = demo.generator is not None and type(changes["generator"]) is type(demo.generator)
        demo = replace(demo.leaving(), pins=demo.pins if made_again else ())
    demo = replace(demo, step=0, look=replace(demo.look, zoom="fit", guess="none", row=0), **changes)
    if demo.fork is not None and (start := demo.algorithm.options().get("start")):
        demo = replace(demo, algorithm=demo.algorithm.changed({"start": start.default}))
    demo = replace(demo, fork=None)
    if not takes_two_classes(demo.algorithm):
        return replace(demo, classes=())
    classes = demo.data.classes_in_use
    return replace(demo, classes=demo.classes or classes[:2]) if len(classes) > 2 else demo


def _on_its_example(demo: Demo, rule: Algorithm) -> Demo:
    return _restarted(demo, data=rule.example.make(), algorithm=rule, generator=rule.example, classes=())


def _shows_example(demo: Demo) -> bool:
    first_perceptron = demo.data is dozen() and demo.algorithm.name == Perceptron.name
    return first_perceptron or demo.generator == demo.algorithm.example


def with_options(demo: Demo, settings: Mapping[str, Any]) -> Demo:
    algorithm = demo.algorithm.changed(settings)
    moves_points = any(name in ("centre", "standardise", "scores", "divisor") for name in settings)
    look = replace(demo.look, zoom="fit", guess="none") if moves_points else demo.look
    return replace(demo, algorithm=algorithm, look=look)


def with_algorithm(demo: Demo, algorithm: Algorithm, keep_data: bool = False) -> Demo:
    """The data stays, with its transforms, unless it is only the old algorithm's example or will not do."""
    only_example = _shows_example(demo) and not keep_data
    if only_example or (algorithm.needs_labels and demo.data.codes is None):
        if algorithm.name == Perceptron.name:  # whose own example takes over a hundred corrections
            return _restarted(demo, data=dozen(), algorithm=algorithm, generator=None, classes=())
        return _on_its_example(demo, algorithm)
    old, options = demo.algorithm.settings(), demo.algorithm.options()
    shared = [name for name in _TRANSFORMS if name in algorithm.options() and name in old]
    kept = {name: old[name] for name in shared if old[name] != options[name].default}
    return _restarted(demo, algorithm=algorithm.changed(kept))


def with_data(demo: Demo, data: Dataset, generator: Generator | None = None) -> Demo:
    """New data. Without labels, or with very many columns, it can only go to PCA."""
    algorithm = PCA() if demo.algorithm.needs_labels and not _can_be_classified(data) else demo.algorithm
    look = demo.look
    if type(generator) is not type(demo.generator) or generator is None:
        look = replace(look, x=0, y=1, z=2, main="auto", scales="auto", point="none")
    return _restarted(replace(demo, look=look), data=data, algorithm=algorithm, generator=generator, classes=())


def with_rule(demo: Demo, rule: Algorithm) -> Demo:
    """For trying the user's own rule: the data on screen stays if a rule of that kind can learn from it."""
    unsuited = len(demo.data.X) < 2 or (rule.needs_labels and len(demo.data.classes_in_use) < 2)
    if unsuited or (_shows_example(demo) and demo.algorithm.needs_labels != rule.needs_labels):
        return _on_its_example(demo, rule)
    return _restarted(demo, algorithm=rule)


def with_earlier_run(demo: Demo, earlier: Demo) -> Demo:
    """Back to a run such as a sweep's. If that is of other data, the pins stay behind."""
    if all(earlier.data is not shown.data for shown in (demo, *(pin.demo for pin in demo.pins))):
        demo = replace(demo.leaving(), pins=())
    return demo.with_run_of(earlier)


def with_edit(demo: Demo, data: Dataset) -> Demo:
    """Points were changed by hand. What the user wants to see is where the run now ends."""
    edited = replace(demo, data=data, generator=None, step=END)
    classes = edited.data.classes_in_use
    if not set(demo.classes) - {REST} <= set(data.classes):
        edited = demo = replace(edited, classes=())
    if takes_two_classes(demo.algorithm) and not demo.classes and len(classes) > 2:
        return replace(edited, algorithm=with_algorithm(edited, named("one-vs-rest")).algorithm)
    return edited


def with_fix(demo: Demo, fix: Fix) -> Demo:
    if fix.algorithm is not None:
        demo = with_algorithm(demo, named(fix.algorithm), keep_data=True)
    return replace(with_options(demo, fix.settings), step=0)


def with_scores_classified(demo: Demo, count: int) -> Demo:
    """From PCA to a perceptron that learns from the scores."""
    return with_options(with_algorithm(demo, Perceptron(), keep_data=True), {"scores": count})


def opening(data: Dataset) -> Demo:
    """A first demo for a file: two classes suggest the perceptron, and anything else PCA."""
    return Demo(data, Perceptron() if len(data.classes) == 2 and _can_be_classified(data) else PCA())
