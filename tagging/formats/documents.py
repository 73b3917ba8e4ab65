"""Web pages about artists, mined for the words that set each apart (Knees et al. 2008)."""

from collections import defaultdict
from pathlib import Path

from jobs.errors import Refusal
from tagging.formats.audio_files import shown_under
from tagging.formats.delimited import readable
from tagging.formats.source import Source, Statement

SUFFIXES = (".txt", ".md", ".html", ".htm")
LARGEST_DOCUMENT = 20 * 10**6
# A site's furniture, which says nothing about the subject. A form may hold the whole page.
NOT_CONTENT = ("script", "style", "template", "noscript", "nav", "footer", "aside")
CONTROLS = ("button", "label", "select", "textarea")


def recognises(path: Path) -> bool:
    if not path.is_dir():
        return False
    files = (file for file in shown_under(path) if file.is_file())
    first = next(files, None)
    return first is not None and _is_document(first) and all(map(_is_document, files))


def read(path: Path) -> Source:
    statements, counts = mined(path)
    return Source("documents", (), statements, about="artists", counts=counts)


def mined(folder: Path) -> tuple[list[Statement], dict[str, int]]:
    """A subject is a subfolder of documents, or one document, and has its name."""
    from tagging.cleaning.mining import distinctive_words

    documents = defaultdict(list)
    for file in sorted(filter(_is_document, shown_under(folder))):
        first, *deeper = file.relative_to(folder).parts
        documents[first if deeper else file.stem].append(file)
    if len(documents) < 2:
        raise Refusal(
            f"{folder.name} needs text or HTML about two artists or tracks at least, "
            "each in a subfolder or a file with its name."
        )
    texts = ((name, ". ".join(map(_text, files))) for name, files in documents.items())
    statements = [
        Statement(name, word, strength=score) for name, word, score in distinctive_words(texts)
    ]
    if not statements:
        raise Refusal(f"No word in {folder.name} sets one subject apart from the others.")
    return statements, {"subjects": len(documents), "documents": sum(map(len, documents.values()))}


def _is_document(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES and not file.is_dir()


def _text(file: Path) -> str:
    from bs4 import BeautifulSoup, ParserRejectedMarkup, UnicodeDammit

    with readable(file):
        if file.stat().st_size > LARGEST_DOCUMENT:
            raise Refusal(f"{file.name} is larger than {LARGEST_DOCUMENT // 10**6} MB.")
        content = file.read_bytes()
    if not file.suffix.lower().startswith(".htm"):
        return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    try:
        page = BeautifulSoup(content, "html.parser")
    except ParserRejectedMarkup as error:
        raise Refusal(f"{file.name} cannot be read as HTML; save it as plain text.") from error
    for element in page([*NOT_CONTENT, *CONTROLS]):
        element.extract()
    return page.get_text(" ")
