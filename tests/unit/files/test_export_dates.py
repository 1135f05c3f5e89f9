"""An export's citation counts are as old as the date that it states."""

from datetime import date

import pytest

from byline.sources.files import read_files

TITLE = "Tidal heating of icy moons"
DAY = date(2021, 6, 3)
WOS = 'Article Title,Authors,"Times Cited, WoS Core",Date of Export\n'


def ris(note):
    return f"TY  - JOUR\nTI  - {TITLE}\nDA  - 2019-02-01\nN1  - {note}\nDB  - Scopus\nER  - \n"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        (f"{WOS}{TITLE},Bruni A,4,2021-06-03\n", DAY),
        (f"{WOS}{TITLE},Bruni A,4,03/06/2021\n", None),
        (f"{WOS}{TITLE},Bruni A,4,2021-06-03\nDunes,Bruni A,4,\n", None),
        (f"FN Clarivate\nVR 1.0\nPT J\nTI {TITLE}\nTC 4\nDA 2021-06-03\nER\n\nEF\n", DAY),
        (ris("Cited By :4\nN1  - Export Date: 3 June 2021"), DAY),
        (ris("Cited By :4"), None),
        (f"Scopus\nEXPORT DATE: 03 June 2021\n\n@ARTICLE{{a, title={{{TITLE}}}}}\n", DAY),
        (f"@article{{a, title={{{TITLE}}}, unique-id={{WOS:1}}, DA={{2021-06-03}}}}\n", DAY),
        (f"@article{{a, title={{{TITLE}}}, DA={{2021-06-03}}}}\n", None),
        (f"Date exported,3 June 2021\n\nTitle,Year,Citations\n{TITLE},2020,4\n", DAY),
        (f"Title,Year,Citations\n{TITLE},2020,4\n", None),
    ],
)
def test_the_day_of_the_export_is_read_only_where_it_is_stated_plainly(text, day):
    (found,) = read_files([("export.txt", text.encode())])
    assert found.counted_on == day
