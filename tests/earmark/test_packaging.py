import subprocess
import sys
import zipfile
from pathlib import Path

from jobs.versions import VERSION

PROJECT = Path(__file__).parents[2]
SHIPPED = ["accounts", "console", "discovery", "earmark", "evaluation", "game", "jobs", "tagging"]


def test_the_wheel_holds_every_file_that_the_site_reads(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=PROJECT,
        check=True,
    )
    packed = set(zipfile.ZipFile(tmp_path / f"earmark-{VERSION}-py3-none-any.whl").namelist())

    def files(folder):
        found = (path for path in (PROJECT / folder).rglob("*") if path.is_file())
        paths = (path.relative_to(PROJECT) for path in found)
        return {path.as_posix() for path in paths if "__pycache__" not in path.parts}

    assets = {
        f"earmark/{name}" for name in files("templates") | files("static") | files("examples")
    }
    assert assets.union(*map(files, SHIPPED)) <= packed


def test_the_command_and_the_changelog_name_this_version():
    shown = subprocess.check_output([sys.executable, "-m", "earmark", "--version"], text=True)
    assert shown == f"Earmark {VERSION}\n"
    assert f"\n## {VERSION}\n" in (PROJECT / "CHANGELOG.md").read_text()


def test_help_waits_for_neither_django_nor_numpy():
    code = "import sys, earmark.cli; print({'django', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_web_process_starts_without_the_heavy_libraries(earmark):
    heavy = {"scipy", "sklearn", "pyarrow", "matplotlib", "h5py", "av", "numba", "librosa"}
    code = f"import sys, earmark.asgi, earmark.urls; print({heavy} & {{*sys.modules}})"
    environment = {**earmark.environment, "DJANGO_SETTINGS_MODULE": "earmark.settings"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"set()\n"
