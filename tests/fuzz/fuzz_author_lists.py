"""Fuzz the reader of author lists: python tests/fuzz/fuzz_author_lists.py -max_total_time=60

Needs the dependency group "fuzz". An input is a recipe over the pieces that the reader cares about,
with other characters among them. An exception, a slow input or a broken promise ends the run.
"""

import sys

import atheris

with atheris.instrument_imports(include=["byline.names", "byline.sources.author_lists"]):
    from byline.names.author_lists.reader import read_byline
    from byline.sources.author_lists import author_list, authors_in_cell

PIECES = [
    *("Ada Bruni", "Bruni, A.", "Bruni A", "Carlo", "Dalla", "van", "De", "E. van Fermo Jr.", "A."),
    *(
        "LI",
        "MD",
        "PhD",
        "III",
        "Dr.",
        "王伟",
        "山田",
        "太郎",
        "김철수",
        "Иванов И.И.",
        "أحمد",
        "s/o",
    ),
    *(
        " ",
        " ",
        ", ",
        ",",
        "; ",
        " and ",
        " e ",
        " y ",
        "&",
        "/",
        " - ",
        "·",
        "、",
        "\n",
        "\t",
        ".",
    ),
    *("(", ")", "[", "]", "*", "1", "²", "+", "'", '"', "-", "a@b.it", "&amp;", "<i>", "by "),
    *(
        "et al.",
        "…",
        "и др.",
        "等",
        "외 3인",
        " 3 others",
        "(9 authors)",
        "with ",
        "eds.",
        "others",
    ),
    *("Lakes Consortium", "University of Trento", " on behalf of ", " for the ", "Anonymous"),
]


def one_input(data):
    if len(data) < 2:
        return
    parts = (PIECES[b % len(PIECES)] if b < 200 else chr((b - 200) ** 3 % 50021) for b in data[1:])
    text, firm = "".join(parts) * (1 + 30 * (data[0] > 250)), bool(data[0] % 2)
    printed = read_byline(text, firm_breaks=firm)
    assert all(any(map(str.isalpha, name)) for name in printed.names)
    assert printed.stated_count is None or printed.stated_count >= len(printed.names)
    for authors in (authors_in_cell(text, firm_breaks=firm), author_list(text.split(";"))):
        assert authors.count.low >= len(authors.people)
    # Words of an unknown language always leave the count open, unless the text states it.
    longer = read_byline(f"{text}, Ada Bruni kaj aliaj", firm_breaks=firm)
    assert not longer.is_clear or longer.groups


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
