"""Which role each route needs. A route that is not listed here is for administrators only.

The runs, rosters, people, appeals and decisions that an address names are checked against the
account's scope before the route runs. Pages lose the links and forms that would be refused.
"""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from urllib.parse import urlsplit

from lxml import html
from lxml.html import HtmlElement
from starlette.requests import Request
from starlette.routing import compile_path

from application.permissions import NotPermitted, Requirement, Target, is_permitted, require
from interfaces.web.access import READING, Audience, audience_of
from interfaces.web.failed_forms import as_text
from models.access import Role
from workers.context import Context

_ROSTER = "/rosters/{roster_id}"
_RUN = "/runs/{run_id}"
_PERSON = f"{_RUN}/people/{{researcher_id}}"
_API_PERSON = f"/api{_RUN}/researchers/{{researcher_id}}"


def _under(method: str, prefix: str, *endings: str) -> list[tuple[str, str]]:
    return [(method, prefix + ending) for ending in endings]


_ROUTES = {
    # These show only the people who are within scope, so an account for a unit can use them.
    Requirement(Role.VIEWER, whole_roster=False): [
        *_under("GET", "", "/", "/account", "/api/runs", "/api/rosters", f"/api{_ROSTER}"),
        *_under("POST", "", "/sign-out", "/account/password", "/account/tokens"),
        *_under("POST", "/account/tokens", "/{token_id}/revoke"),
        *_under("GET", _RUN, "", "/indices.csv", "/report.zip", "/report.xlsx", "/works.bib"),
        *_under("GET", _RUN, "/compare", "/compare.csv"),
        *_under("GET", f"{_RUN}/units", "", "/units.csv", "/{unit_key}"),
        *_under("GET", f"{_RUN}/units", "/{unit_key}/{indicator}"),
        *_under("GET", _PERSON, "", "/figures/{key}", "/indicators/{place}", "/papers/{key}"),
        *_under("GET", _PERSON, "/works.bib", "/dossier.html"),
        *_under("GET", f"/api{_RUN}", "", "/researchers"),
        *_under("GET", _API_PERSON, "", "/works", "/works/{key}"),
    ],
    Requirement(Role.VIEWER): [
        *_under("GET", "", _ROSTER, f"/api{_RUN}/export", f"/api{_RUN}/experts"),
        *_under("GET", _RUN, "/distributions", "/progress", "/export", "/export/{name}.csv"),
        *_under("GET", f"{_RUN}/points", "", "/{name}.csv"),
        *_under("GET", f"{_RUN}/analysis", "", "/topics/{number}", "/keyphrases", "/search"),
        *_under("GET", f"{_RUN}/analysis", "/people/{researcher_id}", "/papers/{key}", "/experts"),
        *_under("GET", f"{_RUN}/analysis", "/network", "/network.{suffix}"),
    ],
    Requirement(Role.OFFICER, whole_roster=False): [
        *_under("GET", "", "/appeals", "/decisions", f"{_RUN}/review", f"/api{_RUN}/review"),
        *_under("POST", "", "/appeals/{appeal_id}", "/decisions/{decision_id}/undo"),
        *_under("GET", _PERSON, "/submission"),
        *_under("POST", _PERSON, "/corrections", "/links", "/links/revoke"),
        *_under("POST", "", f"{_API_PERSON}/decisions", "/api/decisions/{decision_id}/undo"),
    ],
    Requirement(Role.OFFICER): [
        *_under("POST", _ROSTER, "/schedule", "/queue", "/queue/{draft}"),
        *_under("GET", _ROSTER, "/queue", "/queue/{draft}", "/queue/{draft}/cost"),
        *_under("GET", _RUN, "/identity", "/again", "/freeze", "/frozen.byline", "/links/revoke"),
        *_under("GET", _RUN, "/submission", "/submission.xlsx"),
        *_under("POST", _RUN, "/submission", "/analysis/topics/{number}"),
        *_under("POST", _RUN, "/again", "/control", "/links", "/links/revoke"),
        *_under("POST", _RUN, "/compare", "/analysis", "/analysis/referees"),
        *_under("GET", f"{_RUN}/analysis/referees", "", "/{list_id}", "/{list_id}/referees.csv"),
        *_under("POST", f"{_RUN}/analysis/referees", "/{list_id}/delete"),
        *_under("GET", "", "/recompute"),
        *_under("POST", "", "/recompute", f"{_PERSON}/same", f"/api{_RUN}/control/{{action}}"),
    ],
}
REQUIREMENTS = {route: needed for needed, routes in _ROUTES.items() for route in routes}
_UNLISTED = Requirement(Role.ADMINISTRATOR)
_FOR_STAFF = frozenset({Audience.STAFF, Audience.PROGRAM})
_ID = re.compile("[1-9][0-9]{0,14}")


def context_of(request: Request) -> Context:
    """Return the context for this request, which carries its account's role and scope."""
    context: Context = request.app.state.site.context
    credential = request.state.visitor.credential
    return replace(context, access=credential.access) if credential else context


def check_permission(request: Request) -> None:
    """Refuse a request that its account may not make. Every route depends on this."""
    context = context_of(request)
    if audience_of(request.scope["path"]) in _FOR_STAFF and not context.access.is_administrator:
        method = "GET" if request.method in READING else request.method
        needed = REQUIREMENTS.get((method, request.scope["route"].path), _UNLISTED)
        require(context, needed, _target(request.path_params))


def _target(parameters: Mapping[str, str]) -> Target:
    named = {f.name: parameters[f.name] for f in fields(Target) if f.name in parameters}
    # A route would also read "+7" or "7.0" as a number, so only plain digits may pass this check.
    if not all(_ID.fullmatch(text) for text in named.values()):
        raise NotPermitted("This is not an address that your account can open.")
    return Target(**{name: int(text) for name, text in named.items()})


def without_refused(request: Request, text: str) -> str:
    """Remove a page's forms and links that the account would be refused."""
    context = context_of(request)
    if context.access.is_administrator:
        return text

    @cache
    def permits(needed: Requirement, target: Target) -> bool:
        return is_permitted(context, needed, target)

    def is_refused(method: str, address: str) -> bool:
        path = urlsplit(address).path
        if audience_of(path) is not Audience.STAFF:
            return False
        for (listed, pattern), needed in REQUIREMENTS.items():
            if listed == method and (found := _pattern(pattern).match(path)):
                target = _target(found.groupdict())
                # The page itself has already left out the people who are not within scope.
                return not permits(needed, Target(target.roster_id, target.run_id))
        return True

    page = html.document_fromstring(text)
    for form in page.findall(".//form[@method='post']"):
        if is_refused("POST", form.attrib["action"]):
            _remove(form)
    for link in page.xpath("//a[starts-with(@href, '/')]"):
        if is_refused("GET", link.get("href")):
            if "button" in link.classes or link.getparent().tag == "nav":
                _remove(link)
            else:
                link.tag = "span"
                del link.attrib["href"]
    return as_text(page)


@cache
def _pattern(route: str) -> re.Pattern[str]:
    return compile_path(route)[0]


def _remove(control: HtmlElement) -> None:
    """Remove a control, and any panel or section that then only introduces it."""
    around = list(control.iterancestors("details", "section"))
    control.drop_tree()
    for part in around:
        if part.xpath(".//form | .//a | .//table | .//li | .//blockquote | .//*[@class='entry']"):
            return
        part.drop_tree()
