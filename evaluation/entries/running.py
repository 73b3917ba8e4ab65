"""From an upload of any kind to its predictions."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from evaluation.entries.contents import unpack
from evaluation.entries.kinds import kind_of, layout_of
from evaluation.entries.precomputed import read_entry, read_unpacked
from evaluation.entries.predictions import Predictions
from evaluation.entries.task import Task
from evaluation.sandbox.availability import why_unavailable
from evaluation.sandbox.running import Limits, Outcome, run_sandboxed
from jobs.errors import Refusal


def run_entry(
    path: Path,
    task: Task,
    *,
    limits: Limits,
    decisions: Path | None = None,
    log: Callable[[str], None],
    progress: Callable[[str], None],
    tick: Callable[[], None],
    reach_test: Callable[[], None] = lambda: None,
    scratch: Path | None = None,
) -> Predictions:
    """The rows are `task.scored`, then those of `task.play` that it covers.

    Whatever reaches `log`, `progress` or a Refusal is safe to show the owner. The entry and the
    audio are copied to a folder inside `scratch`, or else inside the system's temporary folder.
    `reach_test` is called before a model or program is given any test audio.
    """
    if kind_of(path) == "predictions":
        return read_entry(path, task, decisions=decisions, scratch=scratch)
    if reason := why_unavailable():
        raise Refusal(reason)
    return run_with(
        run_sandboxed,
        path,
        task,
        limits=limits,
        log=log,
        progress=progress,
        tick=tick,
        reach_test=reach_test,
        scratch=scratch,
    )


def run_with(
    runner: Callable[..., Outcome],
    path: Path,
    task: Task,
    *,
    limits: Limits,
    log: Callable[[str], None],
    progress: Callable[[str], None],
    tick: Callable[[], None],
    reach_test: Callable[[], None] = lambda: None,
    scratch: Path | None = None,
    is_sealed: bool = True,
) -> Predictions:
    from evaluation.entries.stages import Stages  # it loads the audio libraries

    with tempfile.TemporaryDirectory("", "earmark-", scratch, ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        progress("Unpacking")
        contents = unpack(path, root / "entry", most_mb=limits.disk_mb, tick=tick)
        layout = layout_of(contents)
        if layout.style == "predictions":  # in a tar that was too long to glance at
            return read_unpacked(root / "entry", layout.files, task, None)
        refuse_without_audio(task)
        return Stages(
            task, layout, contents, root, runner, limits, log, progress, tick, reach_test, is_sealed
        ).run()


def refuse_without_audio(task: Task) -> None:
    if silent := sum(clip not in task.files for clip in task.scored):
        raise Refusal(
            f"{silent:,} of the {len(task.scored):,} clips to tag have no audio, so no model or "
            "program can be run on them; send a predictions file."
        )
