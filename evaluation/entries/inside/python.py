"""Calling a Python entry's `fit` and `predict`."""

import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np

from evaluation.entries.inside.plan import Answer, Plan
from jobs.errors import Refusal

OWN_PACKAGES = ("evaluation", "jobs", "tagging")
# Their frames start every traceback, and tell the entry's owner nothing.
CALLERS = (__name__, "importlib._bootstrap", "importlib._bootstrap_external")
NOT_INSTALLED = ". Send a zip that holds that module, or its wheel, beside your program."


def fit(plan: Plan) -> None:
    module = _imported(plan)
    if not hasattr(module, "fit"):
        return
    _function(module, "predict", "paths", "tags", "model")  # before the long wait, not after it
    function = _function(module, "fit", "paths", "labels", "tags")
    if not plan.train:
        raise Refusal("It has a `fit`, but the training clips have no audio.")
    labels = np.load(plan.labels)
    with _blamed("`fit`"):
        model = function(list(plan.train), labels, list(plan.tags))
    with _blamed("Saving what `fit` returned"), _model_file(plan).open("wb") as file:
        cloudpickle.dump(model, file)


def predict(plan: Plan) -> Answer:
    module = _imported(plan)
    arguments: dict[str, Any] = {"paths": list(plan.clips), "tags": list(plan.tags)}
    if _model_file(plan).exists():
        with _blamed("Loading what `fit` returned"), _model_file(plan).open("rb") as file:
            arguments["model"] = cloudpickle.load(file)
    function = _function(module, "predict", *arguments)
    with _blamed("`predict`"):
        result = function(*arguments.values())
    if not hasattr(result, "keys"):
        shape = len(plan.clips), len(plan.tags)
        return Answer(plan.tags, _numbers(result, shape, "", "a row a clip and a column a tag"))
    tags = plan.vocabulary or list(result.keys())
    if not tags or not all(isinstance(tag, str) for tag in tags):
        raise Refusal("The keys of what `predict` returns must be the names of tags.")
    if lost := [tag for tag in tags if tag not in result]:
        raise Refusal(f"`predict` left out {lost[0]!r}, which it gave for the validation clips.")
    columns = [
        _numbers(result[tag], (len(plan.clips),), f" for {tag!r}", "one for each clip")
        for tag in tags
    ]
    return Answer(tags, np.column_stack(columns))


def _model_file(plan: Plan) -> Path:
    return Path(plan.workdir, "model.pickle")


def _imported(plan: Plan) -> ModuleType:
    path = Path(plan.folder, plan.files["module"])
    os.chdir(path.parent)
    sys.path.insert(0, plan.folder)
    # An entry may well have an evaluation.py of its own.
    shadowed = {file.stem for file in path.parent.iterdir()}.intersection(OWN_PACKAGES)
    for loaded in [name for name in sys.modules if name.partition(".")[0] in shadowed]:
        del sys.modules[loaded]
    name = path.stem if path.stem.isidentifier() and path.stem not in sys.modules else "entry"
    spec = importlib.util.spec_from_file_location(name, path)
    if not spec or not spec.loader:
        raise Refusal(f"{path.name} cannot be imported: its name must end in .py.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _blamed(f"Importing {path.name}"):
        spec.loader.exec_module(module)
    return module


def _function(module: ModuleType, name: str, *parameters: str) -> Callable[..., Any]:
    function = getattr(module, name, None)
    wanted = f"`{name}({', '.join(parameters)})`"
    if not callable(function):
        raise Refusal(f"{Path(module.__file__ or '').name} has no function {wanted}.")
    signature = inspect.signature(function)
    try:
        signature.bind(*parameters)
    except TypeError as error:
        raise Refusal(f"`{name}{signature}` cannot be called as {wanted}.") from error
    return function


def _numbers(result: Any, shape: tuple[int, ...], where: str, layout: str) -> np.ndarray:
    if result is None:
        raise Refusal(f"`predict` returned None{where}, not scores.")
    try:
        values = np.asarray(result, dtype=float)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Refusal(f"What `predict` returned{where} is not numbers: {error}") from error
    if values.shape != shape:
        raise Refusal(
            f"`predict` returned the shape {values.shape}{where}; it must be {shape}, {layout}."
        )
    return values


@contextmanager
def _blamed(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__name__") in CALLERS:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        last_line = "".join(traceback.format_exception_only(error)).strip().splitlines()[-1]
        advice = NOT_INSTALLED if isinstance(error, ModuleNotFoundError) else ""
        raise Refusal(f"{what} failed with {last_line}{advice}") from error
