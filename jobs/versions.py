"""This release's number, and how every reader refuses what a later release wrote.

Each format keeps its own `FORMAT` beside its reader. docs/stored-formats.md lists them.
"""

from jobs.errors import Refusal

VERSION = "1.0.0"
FORMAT_KEY = "format_version"
# What names no version has this one, in every release.
FIRST_FORMAT = 1


def too_new(what: str) -> Refusal:
    return Refusal(f"{what} is from a newer Earmark than this one ({VERSION}); upgrade to use it.")


def check_format(what: str, found: object, newest: int) -> None:
    """`what` starts the sentence. Call it first: nothing else in a later format can be judged."""
    if type(found) is not int or found < FIRST_FORMAT:
        raise Refusal(f"{what} must give its format's version as a whole number, such as 1.")
    if found > newest:
        raise too_new(what)


def without_version(what: str, document: object, newest: int) -> object:
    """The rest of some parsed JSON or TOML, once any version in it has been checked."""
    if not isinstance(document, dict):
        return document
    check_format(what, document.get(FORMAT_KEY, FIRST_FORMAT), newest)
    return {key: value for key, value in document.items() if key != FORMAT_KEY}
