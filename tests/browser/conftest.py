import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.launching import chromium_path, launch

expect.set_options(timeout=20_000)

# Of the content-security policy.
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) => reportViolation(
  `${event.documentURI} broke ${event.effectiveDirective} with ${event.blockedURI}` +
  ` at ${event.sourceFile}:${event.lineNumber}`), true)"""


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: while Playwright's event loop runs, no other can."""
    if not chromium_path():
        pytest.skip("needs Chromium on PATH, or its path in EARMARK_TEST_CHROMIUM")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # The loop runs in this thread, which Django would take for a mistake.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield launch(playwright)


@pytest.fixture
def open_page(chromium):
    """Each call is a new visitor. A script's error or a breach of the policy fails the test."""
    errors = []

    def visit(url, width=1200, height=800, script="", **options):
        page = chromium.new_page(viewport={"width": width, "height": height}, **options)
        page.on("pageerror", lambda error: errors.append(error))
        page.context.expose_function("reportViolation", lambda what: errors.append(what))
        page.context.add_init_script(REPORT_VIOLATIONS)
        page.add_init_script(script)
        page.goto(url)
        return page

    yield visit
    for context in chromium.contexts:
        context.close()
    assert not errors
