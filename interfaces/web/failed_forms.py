"""Show a form that failed again on its own page, with what was typed and the error by its field.

A route needs no code for this: it raises the error. Each form sends the address of its page,
which is then rendered as usual, and the form is found in it and filled in.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit

from lxml import html
from lxml.html import HtmlElement
from starlette.datastructures import FormData
from starlette.responses import HTMLResponse, Response
from starlette.types import Message, Receive, Scope, Send

from interfaces.reports.wording import in_words

# These hidden fields are about the visit, and do not tell one form of a page from another.
_ABOUT_THE_VISIT = frozenset({"csrf", "back", "form_page"})
_FIELD_OF_OPTION = {"formula": "formulas", "set": "settings"}
_OPTION = re.compile(r"(?<![\w'\"-])--([a-z][a-z-]+)")
_QUOTED = re.compile(r"(?<!\w)'([^']+)'(?!\w)|\"([^\"]+)\"")


@dataclass(frozen=True, slots=True)
class FormError:
    sentence: str
    field: str | None = None


def without_commands(message: str, labels: Mapping[str, str] | None = None) -> str:
    """Reword an error for a page. An option becomes its field's label, if `labels` has that.

    Any later sentence that still names an option or a command is advice for the command line,
    and is left out.
    """

    def label(option: re.Match[str]) -> str:
        found = (labels or {}).get(_field_of(option))
        return f"“{found}”" if found else option[0]

    message = _OPTION.sub(label, re.sub(r" \(--[a-z-]+\)", "", message))
    first, *rest = re.split(r"(?<=\.) (?=[A-Z`])", message)
    kept = (each for each in rest if "`byline " not in each and not _OPTION.search(each))
    return " ".join([_OPTION.sub(lambda option: f"“{option[1]}”", first), *kept])


def _field_of(option: re.Match[str]) -> str:
    return _FIELD_OF_OPTION.get(option[1], option[1].replace("-", "_"))


class FailedForm(Response):
    """The page that a form came from. `error_page` is sent if the form is no longer on it."""

    def __init__(self, sent: FormData, errors: Sequence[FormError], error_page: Response) -> None:
        super().__init__(status_code=error_page.status_code)
        self._sent, self._errors, self._error_page = sent, errors, error_page

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address, response = str(self._sent.get("form_page", "")), self._error_page
        if re.fullmatch(r"/(?![/\\])[!-~]*", address) and (text := await _get(scope, address)):
            page = html.document_fromstring(text)
            if (form := _find_form(page, scope["path"], self._sent)) is not None:
                _fill_in(form, self._sent)
                _show_errors(form, self._sent, self._errors)
                _keep_address(page, address)
                response = HTMLResponse(as_text(page), self.status_code)
        await response(scope, receive, send)


def as_text(page: HtmlElement) -> str:
    return html.tostring(page, encoding="unicode", doctype="<!doctype html>")


async def _get(scope: Scope, address: str) -> str | None:
    """Render a page of this site in this process, with the visitor's own cookies and rights."""
    parts = urlsplit(address)
    asked = {key: scope.get(key) for key in ("type", "http_version", "scheme", "client", "server")}
    asked |= {"method": "GET", "path": unquote(parts.path), "query_string": parts.query.encode()}
    asked["headers"] = [pair for pair in scope["headers"] if pair[0] in {b"host", b"cookie"}]
    messages: list[Message] = []

    async def receive() -> Message:
        return {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        messages.append(message)

    await scope["app"](asked, receive, send)
    if not messages or messages[0]["status"] != 200:
        return None
    return b"".join(each.get("body", b"") for each in messages).decode(errors="replace")


def _find_form(page: HtmlElement, action: str, sent: FormData) -> HtmlElement | None:
    """Return the form that posts to this address and has the hidden values that were sent."""
    for form in page.findall(".//form[@method='post']"):
        actions = {urlsplit(each).path for each in form.xpath("@action | .//@formaction")}
        hidden = (f for f in form.xpath(".//*[@type='hidden']") if f.name not in _ABOUT_THE_VISIT)
        if action in actions and all(each.value in sent.getlist(each.name) for each in hidden):
            return form
    return None


def _controls(form: HtmlElement) -> list[tuple[str, HtmlElement]]:
    found = form.xpath("(.//input[not(@type='hidden')] | .//select | .//textarea)[@name]")
    return [(each.get("name"), each) for each in found]


def _fill_in(form: HtmlElement, sent: FormData) -> None:
    seen: list[str] = []
    for name, control in _controls(form):
        kind, values = control.get("type"), sent.getlist(name)
        typed = [_storable(each) for each in values if isinstance(each, str)]
        # Several fields can share one name, and their values come in the order of the page.
        own = typed[seen.count(name) :][:1]
        seen.append(name)
        if kind == "file":
            if any(getattr(each, "filename", "") for each in values):
                _put_note(control, "Choose the file again.")
        elif kind in {"checkbox", "radio"}:
            _set_flag(control, "checked", on=control.get("value", "on") in typed)
        elif control.tag == "select":
            for option in control.iter("option"):
                _set_flag(option, "selected", on=option.get("value", option.text) in own)
        elif control.tag == "textarea" and own:
            control.text = own[0]
        elif kind != "password" and own:
            control.set("value", own[0])


def _storable(text: str) -> str:
    """Drop the control characters that a document cannot hold."""
    return re.sub(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def _set_flag(element: HtmlElement, name: str, *, on: bool) -> None:
    element.attrib.pop(name, None)
    if on:
        element.set(name, "")


def _show_errors(form: HtmlElement, sent: FormData, errors: Sequence[FormError]) -> None:
    controls = dict(reversed(_controls(form)))
    labels = {
        name: label
        for name, each in controls.items()
        if (label := each.xpath("normalize-space(ancestor::label/span)"))
    }
    for number, error in enumerate(errors):
        sentence = _storable(in_words(without_commands(error.sentence, labels)))
        names = (name for name in _likely_fields(error, sent, controls) if name in controls)
        if (control := controls.get(next(names, ""))) is not None:
            note = _put_note(control, sentence)
            control.attrib.update({"aria-invalid": "true", "aria-describedby": f"error-{number}"})
            note.set("class", "wrong")
        else:
            form.insert(0, note := html.Element("p", {"class": "notice wrong"}))
            note.text = sentence
        note.attrib.update({"id": f"error-{number}", "role": "alert"})
        for folded in note.iterancestors("details"):
            folded.set("open", "")


def _likely_fields(
    error: FormError, sent: FormData, controls: Mapping[str, HtmlElement]
) -> Iterator[str]:
    """Yield the fields that an error may be about, the most certain first."""
    if error.field:
        yield error.field
    yield from map(_field_of, _OPTION.finditer(error.sentence))
    # Byline's errors quote the text that they refuse, and name the file that they cannot read.
    quoted = {each[1] or each[2] for each in _QUOTED.finditer(error.sentence)}
    for name, value in sent.multi_items():
        if isinstance(value, str):
            parts = (value, *value.splitlines(), *re.split(r"[=\n]", value))
            if quoted.intersection(map(str.strip, parts)):
                yield name
        elif value.filename and value.filename in error.sentence:
            yield name
    if len(controls) == 1:
        yield from controls


def _put_note(control: HtmlElement, text: str) -> HtmlElement:
    note = html.Element("small")
    note.text = text
    if control.get("type") in {"checkbox", "radio"}:
        next(control.iterancestors("fieldset", "form")).append(note)
    else:
        control.addnext(note)
    return note


def _keep_address(page: HtmlElement, address: str) -> None:
    """Make relative links lead where they did, although the browser now shows another address."""
    page.findall("body")[0].set("data-address", address)
    for link in page.xpath("//a[starts-with(@href, '?')]"):
        link.set("href", urljoin(address, link.get("href")))
    for form in page.xpath("//form[not(@action)]"):
        form.set("action", urlsplit(address).path)
