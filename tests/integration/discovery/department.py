"""A simulated department's site. Its people and papers are made up."""

import re

from interfaces.demo.server import NOT_FOUND, HttpReply
from tests.support.faults import FaultyHost
from tests.unit.documents.pdf.conftest import PROSE, Sheet, write_pdf

EMAIL, PHONE = "ada.bruni@example.edu", "+1 555 010 4477"
ORCID = "0000-0002-1825-0097"
TIDES = "Tides and Sand in a Shallow Lagoon"
DUNES = "Migration of barchan dunes under steady winds"
MARSH = "Salt marsh sediments and storm surges"
REEFS = "Coral reefs under warming seas"
MARKUP = "<img src=x onerror=y()>"


def article(title=TIDES, authors="Ada Bruni, Carlo Dalla and Eva Fodor"):
    first = Sheet().title(title).line(authors, 11).line("University of Example", 9, "italic")
    first.abstract().body().line("doi:10.1234/lagoon.7", 8)
    inner = [
        Sheet().lines([PROSE] * 25).line(f"It moves. Dunes do too [{n}]. So does") for n in (1, 2)
    ]
    last = Sheet().lines([PROSE] * 40).line("References", 12, "bold")
    last.line(f"[1] A. Bruni and G. Holm. {DUNES}. Geomorphology, 12:1-9, 2018.")
    last.line(f"[2] K. Lund and I. Jensen. {REEFS}. Marine Biology, 3:10-19, 2015.")
    last.line("[3] E. Fermo. Sand on the coasts of the south. Coasts, 3:1-9, 1999.")
    return write_pdf(first, *(sheet.lines([PROSE] * 20) for sheet in inner), last)


def pdf(content, kind="application/pdf"):
    return HttpReply(content, content_type=kind)


def page(title, body):
    return HttpReply.html(f"<html><head><title>{title}</title></head><body>{body}</body></html>")


def homepage(name, more="", position="Associate Professor"):
    return page(
        name,
        f"<h1>{name}</h1><p>{position}<br>Department of Earth Sciences<br>University of Example</p>"
        f"<h2>About me</h2><p>I am an {position} in the Department of Earth Sciences. I received "
        "my PhD in 2009. My research interests include coasts, tides and sediments.</p>"
        f"<h2>Teaching</h2><p>I teach oceanography.</p>{more}",
    )


def papers(*entries):
    return f"<h2>Publications</h2><ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"


def links(pairs):
    return "<ul>" + "".join(f'<li><a href="{to}">{text}</a></li>' for to, text in pairs) + "</ul>"


class Department:
    """`site` is the department's host, and `outside` another that it links to."""

    def __init__(self):
        self.site = FaultyHost(
            "department", self._answer, robots="User-agent: *\nDisallow: /private/\n"
        )
        self.outside = FaultyHost("outside", lambda _request: homepage("Ivo Jensen"))
        self.changed = {}

    @property
    def url(self):
        return f"{self.site.origin}/"

    @property
    def fetched(self):
        return [visit.path for visit in self.site.log if visit.path != "/robots.txt"]

    def _answer(self, request):
        if month := re.fullmatch(r"/calendar/(\d+)/01", request.path):
            return page("Events", links([(f"/calendar/{int(month[1]) + 1}/01", "Next year")]))
        return (self._pages() | self.changed).get(request.path, NOT_FOUND)

    def _pages(self):
        news = [(f"/news/story-{word}", f"News: {word}") for word in ("open-day", "roof", "cafe")]
        front = [*news, ("/calendar/2026/01", "Events"), ("/people/", "Faculty and staff")]
        staff = [
            ("/people/ada-bruni", "Ada Bruni"),
            ("/people/carlo-dalla", "Carlo Dalla"),
            ("/people/eva-fodor", "Eva Fodor"),
            ("/people/ivo-jensen", "Ivo Jensen"),
            ("/private/kim-lund", "Kim Lund"),
            (f"{self.outside.origin}/~holm/", "Gus Holm"),
        ]
        contact = f'<p>Email: <a href="mailto:{EMAIL}">{EMAIL}</a><br>Phone: {PHONE}</p>'
        own_site = links(
            [("/~bruni/", "Personal website"), (f"https://orcid.org/{ORCID}", "ORCID")]
        )
        files = [("tides.pdf", "PDF"), ("broken.pdf", "PDF")]
        tides = f"A. Bruni, C. Dalla, et al. {TIDES}. Journal of Coasts, 7:1-20, 2020."
        dunes = f"A. Bruni and G. Holm. {DUNES}. Geomorphology, 12:1-9, 2018."
        marsh = f"C. Dalla and E. Fodor. {MARSH}. Estuaries, 4:33-41, 2019."
        escaped = MARKUP.replace("<", "&lt;")
        return {
            "/": page("Department of Earth Sciences", "<h1>Welcome</h1>" + links(front)),
            **{to: page(text, "<p>The department announces an event.</p>") for to, text in news},
            "/people/": page("Faculty and staff", "<h1>Faculty and staff</h1>" + links(staff)),
            "/people/ada-bruni": homepage("Ada Bruni", contact + own_site),
            "/~bruni/": homepage(
                "Ada Bruni", papers(dunes) + links([("pubs.html", "Publications")])
            ),
            "/~bruni/pubs.html": page(
                "Publications",
                papers(
                    *(
                        f'{t} <a href="{to}">{x}</a>'
                        for t, (to, x) in zip((tides, dunes), files, strict=True)
                    )
                ),
            ),
            "/~bruni/tides.pdf": pdf(article()),
            "/~bruni/broken.pdf": pdf(article()[:300]),
            "/people/carlo-dalla": homepage(
                "Carlo Dalla",
                papers(marsh, f"C. Dalla. Peat fires {escaped} in the north. Soils, 2:5-9, 2017."),
            ),
            "/people/eva-fodor": homepage("Eva Fodor"),
            "/people/ivo-jensen": HttpReply.redirect(f"{self.outside.origin}/~jensen/"),
        }
