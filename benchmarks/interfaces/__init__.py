"""`make bench`: every page, endpoint, socket message and command, on a small site and a large."""
