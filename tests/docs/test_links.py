import posixpath
from urllib.parse import unquote, urlsplit

from tests.docs.pages import PAGES, ROOT, anchors, links


def destinations(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            path = posixpath.join(posixpath.dirname(page), unquote(link.path))
            yield posixpath.normpath(path) if link.path else page, unquote(link.fragment)


def test_every_relative_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page} -> {path}#{anchor}"
        for page in PAGES
        for path, anchor in destinations(page)
        if not (ROOT / path).exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken, "\n".join(broken)


def test_every_page_can_be_reached_from_the_readme():
    reached = ["README.md"]
    for page in reached:
        reached += {path for path, _ in destinations(page) if path in PAGES} - {*reached}
    assert sorted(reached) == sorted(PAGES)
