"""Follow every link of the site, and find no internal name in what the pages say."""

import re
from dataclasses import replace
from urllib.parse import urljoin

from application.methods import build_exercise
from byline.indices.catalogue import CATALOGUE
from interfaces.reports.wording import in_words
from tests.web.browsing import parsed, text
from tests.web.scene import ADA, CARLO, GUS, THRESHOLDS, TIDES

INTERNAL = re.compile(
    r"\b\w+_\w+\b|(?<!\w)--[a-z]{2,}|`"
    r"|(?<![\w/.:-])(?:wos|openalex|semanticscholar|europepmc|scopus|crossref)(?![\w:/]|\.\w)"
)
WOS_FILE = (
    b"FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Bruni, A\n   Dalla, C\n"
    b"TI Tidal heating of icy moons\nPY 2016\nTC 90\nDI 10.5555/tides\n"
    b"UT WOS:000000000000001\nER\nEF\n"
)
WHAT_IS_READ = "//body//text()[not(ancestor::code or ancestor::pre)] | //@title | //@placeholder"


def test_no_page_shows_an_internal_name(scene):
    bench = scene.bench
    bench.files["ada.txt"] = WOS_FILE
    bench.answers["openalex", "A2"] = [
        replace(TIDES, year=2016, citations=200),
        *bench.answers["openalex", "A2"][1:],
    ]
    settings = ["rank=associate", "window_opens=january"]
    asn = build_exercise("asn", "", "2026-12-31", ("t.csv", THRESHOLDS), settings)
    people = replace(ADA, files=("ada.txt",)), CARLO, GUS
    bench.evaluate(*people, exercise=asn, refresh=True, keys=("h", "hI_norm", "hI_annual"))
    assert {"hI_norm", "hI_annual"} <= CATALOGUE.keys()
    form = {"kind": "year", "paper": scene.key(ADA, TIDES), "year": 2019, "why": "It is"}
    parsed(scene.researcher(ADA).submit("/my/corrections", **form))
    parsed(scene.staff.submit(f"{scene.person(ADA)}/corrections", **form))
    form |= {"kind": "reject", "paper": scene.key(ADA, TIDES)}
    decided = parsed(scene.staff.submit(f"{scene.person(CARLO)}/corrections", **form))
    assert "hI,norm" in text(decided, ".notice")

    waiting, seen, found = ["/", f"{scene.person(ADA)}/dossier.html"], set(), set()
    while waiting:
        reply = scene.staff.get(address := waiting.pop())
        page = parsed(reply)
        said = " ".join(page.xpath(WHAT_IS_READ).getall())
        found |= {
            (address, said[max(0, m.start() - 40) : m.end() + 20]) for m in INTERNAL.finditer(said)
        }
        for link in page.css("a::attr(href)").getall():
            path = urljoin(address, link).partition("#")[0].partition("?")[0]
            # One page of each kind for each person is enough, and files are not screens.
            kind = re.sub(r"/papers/.*", "/papers", path)
            if (
                re.fullmatch(r"/[^.]*", path)
                and kind not in seen
                and not re.match("/runs/1/.", path)
            ):
                seen.add(kind)
                waiting.append(path)
    assert len(seen) > 30
    assert found == set(), "\n".join(map(repr, sorted(found)))


def test_sentences_are_put_in_words_and_quoted_text_is_left():
    said = in_words("In wos, hI_norm of “wos and hI_norm” in wos.txt turns on window_opens.")
    assert (
        said == "In Web of Science, hI,norm of “wos and hI_norm” in wos.txt turns on window opens."
    )
