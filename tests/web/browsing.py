"""A client that uses the pages as a browser without scripts does."""

from io import BytesIO
from zipfile import ZipFile

from fastapi.testclient import TestClient
from parsel import Selector

from application import accounts

ORIGIN = "http://127.0.0.1"


class Browsing:
    """Opens pages and fills in their forms, for any HTTP client."""

    def page(self, address, **query):
        return parsed(self.get(address, params=query or None))

    def fill(self, address, action, files=None, **typed):
        """Open a page, and send its form for `action` with its hidden fields, as a browser does."""
        for form in self.page(address).css(f"form[action$='{action}']"):
            hidden = {f.attrib["name"]: f.attrib["value"] for f in form.css("[type=hidden]")}
            if all(typed.get(name, value) == value for name, value in hidden.items()):
                return self.post(form.attrib["action"], data=hidden | typed, files=files)
        raise LookupError(f"{address} has no form for {action}.")


class Client(Browsing, TestClient):
    def __init__(self, app):
        super().__init__(app, base_url=ORIGIN)
        self.context = app.state.site.context
        self._tokens = {}

    def sign_in(self, name="officer"):
        if name not in accounts.list_accounts(self.context):
            accounts.add_account(self.context, name, None)
        self.page(accounts.sign_in_link(self.context, name, ORIGIN))
        return self

    def token(self, home="/account"):
        return self.page(home).css("[name=csrf]::attr(value)").get()

    def submit(self, address, files=None, **fields):
        """Post a form with its CSRF token, and follow the redirect."""
        home = "/account" if "byline_session" in self.cookies else "/sign-in"
        home = "/my" if "byline_link" in self.cookies else home
        # The token lasts as long as the cookies, so its page is opened only when they change.
        if (cookies := self._cookie_values()) not in self._tokens:
            token = self.token(home)
            self._tokens[cookies := self._cookie_values()] = token
        return self.post(address, data={"csrf": self._tokens[cookies]} | fields, files=files)

    def _cookie_values(self):
        return tuple(sorted((cookie.name, cookie.value) for cookie in self.cookies.jar))


def parsed(response, status=200):
    assert response.status_code == status, text(Selector(response.text), "main") or response.text
    return Selector(response.text)


def readable(response):
    """All the text of a response, with that of a ZIP file or a workbook unpacked."""
    return _unpacked(response.content).decode(errors="replace")


def _unpacked(data):
    if not data.startswith(b"PK"):
        return data
    with ZipFile(BytesIO(data)) as archive:
        return b"".join(_unpacked(archive.read(name)) for name in archive.namelist())


def texts(page, css):
    return [" ".join(each.xpath("string()").get().split()) for each in page.css(css)]


def text(page, css="main"):
    return " ".join(texts(page, css))
