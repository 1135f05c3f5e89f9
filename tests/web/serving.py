"""`byline serve` as a process, and real Chromium to use it with."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

WIDTHS = {"phone": 390, "desktop": 1280}
PATIENCE_MS = 90_000


def start_server(office):
    """The server's process, and its address."""
    server = office.start("serve", "--port", 0, stdout=subprocess.PIPE, encoding="utf-8")
    said = re.search(r"http://[\d.:]+\d", server.stdout.readline())
    assert said, (office.folder / "services.log").read_text()
    return server, said[0]


def serve(office):
    """The server's process, and the one-time link that it prints."""
    server, _ = start_server(office)
    return server, next(line.strip() for line in server.stdout if "/sign-in/" in line)


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    only_loopback = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=only_loopback)
        yield browser
        browser.close()


class Inspector:
    """Opens windows, and gathers their faults. SCREENSHOTS names a folder to picture pages in."""

    def __init__(self, browser):
        self.faults = []
        self._browser, self._axe = browser, Axe()

    def window(self, **options):
        page = self._browser.new_context(**options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._hear)
        return page

    def _hear(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def inspect(self, page, name):
        """At each width: no serious axe-core finding, and nothing past the screen's edge."""
        page.wait_for_load_state()
        page.evaluate(self._axe.axe_script)
        for device, width in WIDTHS.items():
            page.set_viewport_size({"width": width, "height": 800})
            # Preloading would fetch the stylesheet by script, which the page's policy forbids.
            options = {"resultTypes": ["violations"], "preload": False}
            if device == "desktop":
                # Colours are the same at each width, and this is by far the slowest rule.
                options["rules"] = {"color-contrast": {"enabled": False}}
            found = page.evaluate("options => axe.run(options).then(r => r.violations)", options)
            self.faults += [
                (name, device, each["id"], each["nodes"][0]["html"])
                for each in found
                if each["impact"] in {"serious", "critical"}
            ]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                self.faults.append((name, device, "is wider than the screen"))
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{device}.png"), full_page=True)
