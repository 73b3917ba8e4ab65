"""One visitor's cookies."""

from typing import Any

import httpx
from django.conf import settings
from django.test import Client

from accounts.models import User
from accounts.tokens import issue_api_token

CSRF_SECRET = "c" * 32


class Browser:
    def __init__(self, http: httpx.Client, user: User | None = None) -> None:
        self.http, self.user = http, user
        self.cookies = {settings.CSRF_COOKIE_NAME: CSRF_SECRET}
        if user:
            (client := Client()).force_login(user)
            self.cookies |= {name: cookie.value for name, cookie in client.cookies.items()}

    @property
    def cookie_header(self) -> dict[str, str]:
        return {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}

    def request(self, method: str, address: str, **body: Any) -> httpx.Request:
        if address.startswith("/api/") and self.user and self.user.is_researcher:
            headers = {"Authorization": f"Bearer {issue_api_token(self.user, 'timing')[1]}"}
        else:
            headers = self.cookie_header | {"X-CSRFToken": self.cookies[settings.CSRF_COOKIE_NAME]}
        self.http.cookies.clear()  # they are another visitor's
        return self.http.build_request(method, address, headers=headers, **body)

    def ask(self, method: str, address: str, **form: Any) -> httpx.Response:
        """For getting ready. It is not timed."""
        response = self.http.send(self.request(method, address, data=form))
        self.cookies |= response.cookies
        return response.raise_for_status() if response.is_error else response
