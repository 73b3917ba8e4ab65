"""The address that players and participants are given."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe


def link_to(path: str, request: HttpRequest) -> str:
    here, public = urlsplit(request.build_absolute_uri("/")), settings.PUBLIC_URL
    if not public or is_local(public.geturl()):
        return request.build_absolute_uri(path)
    # `serve --host` alone gives a public URL with no port.
    host = here.netloc if here.hostname == public.hostname and not public.port else public.netloc
    return f"{public.scheme}://{host}{path}"


def is_local(link: str) -> bool:
    """Whether it leads each machine to itself."""
    name = urlsplit(link).hostname or ""
    with suppress(ValueError):
        return ip_address(name).is_loopback or ip_address(name).is_unspecified
    return name.rpartition(".")[2] == "localhost"


def qr_code(link: str) -> SafeString:
    # Dark on white in both themes: some cameras cannot read the reverse.
    code = segno.make_qr(link, error="m")
    return mark_safe(code.svg_inline(omitsize=True, dark="#000", light="#fff"))
