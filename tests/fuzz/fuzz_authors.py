"""Fuzz author extraction: python tests/fuzz/fuzz_authors.py -max_total_time=120 -timeout=2

Needs atheris. An input is a recipe over the pieces that the readers care about, with raw bytes
among them, so that most inputs reach a byline. Any exception or slow input ends the run.
"""

import sys

import atheris

with atheris.instrument_imports(include=["byline"]):
    from byline.authors.extract import extract_authors
    from byline.authors.replay import replay

TITLE = "Tides in shallow lakes"
TAGS = ("a", "span", "sup", "li", "p", "td", "tr", "pre", "o:p")
PIECES = [
    *(TITLE, f"<h1>{TITLE}</h1>", f'<meta name="citation_title" content="{TITLE}">'),
    *("Ada Bruni", "Bruni, A.", "Bruni A", "Carlo Dalla", "Dalla, Carlo", "E. van Fermo Jr."),
    *("王小明", "Иванов И.И.", "Lakes Consortium", "University of Trento", "MD", "Ph.D.", "A."),
    *(", ", "; ", " and ", " ", ". ", "(", ")", "[", "]", "*", "1", "2011", "-", "'", "\n", "\xa0"),
    *("et al.", "…", "+3 more", "Show all 9 authors", "Authors:", "Editor:", "Abstract", "by "),
    *(f"<{close}{tag}>" for tag in TAGS for close in ("", "/")),
    *(
        "<br>",
        '<a class="x y">',
        "</html>",
        "<body>",
        '<meta name="citation_author" content="',
        '">',
    ),
    *('<script>{"title": "', '"authors": [', '{"name": "', '"', "}", "</script>"),
    *("<button>", "</button>", "显示全部作者", "<h3>", "Other authors:", "Reply to: ", "3 of 9"),
    '<span class="Z3988" title="rft.au=',
]
SEEDS = [["A Bruni"], ["A Bruni", "C Dalla", "..."], ["C Dalla"], ["王小明"], []]


def one_input(data):
    if len(data) < 3:
        return
    parts = [
        PIECES[b].encode() if b < len(PIECES) else bytes([b - 128 * (b < 240 and b > 127)])
        for b in data[2:]
    ]
    repeats = 1 + 50 * (data[1] > 250)
    html = f"<h1>{TITLE}</h1>".encode() * (data[1] % 2) + b"".join(parts) * repeats
    seeds = SEEDS[data[0] % 5] if data[0] < 230 else [b"".join(parts[:4]).decode(errors="replace")]
    found = extract_authors(html, seeds, title=TITLE if data[1] % 8 else None)
    assert found.authors or not found.complete
    if found.authors and data[1] % 16 == 1:  # Replaying compiles patterns, which is slow.
        replay(html, found)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
