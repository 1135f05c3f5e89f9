"""A button beside a byline is no author, and may say that the list goes on."""

import pytest

from byline.names.author_lists.button_labels import Offer, offer
from tests.unit.authors.test_pages import THREE, names, under_title

FIVE = [*THREE, "Gilberto Hall", "Ida Jona"]
LINKS = ", ".join(f"<a>{name}</a>" for name in FIVE)
WITH_AND = f"{', '.join(FIVE[:4])} and {FIVE[4]}"
ITEMS = "".join(f"<li><a>{name}</a></li>" for name in FIVE)


@pytest.mark.parametrize("byline", [f"<ul>{ITEMS}<li>{{}}</li></ul>", f"{', '.join(FIVE)} {{}}"])
@pytest.mark.parametrize("label", ["Mehr anzeigen", "Expand", "12 authors", "Näytä lisää", "展开"])
def test_a_button_that_ends_the_list_leaves_it_open(byline, label):
    found = under_title(byline.format(f"<button>{label}</button>"))
    assert (names(found), found.complete) == (FIVE, False)


@pytest.mark.parametrize("byline", [f"<p>{LINKS}</p>", f"<ul>{ITEMS}</ul>"])
@pytest.mark.parametrize(
    "control",
    [
        *("<a>Show all authors</a>", "<a>+12 more</a>", "<a>see all</a>", "<a>Показать всех</a>"),
        *("<a>显示全部作者</a>", "<a>すべての著者を表示</a>", "<a>عرض جميع المؤلفين</a>"),
        "<a>Mostra 3 contributor esterni</a>",
        "<a>Show others and affiliations</a>",
        '<button aria-label="Show all authors"></button>',
        '<span aria-expanded="false">แสดงผู้แต่งทั้งหมด</span>',
        "University of Trento<br><button>Show full author list</button>",
    ],
)
def test_so_does_one_on_the_line_below(byline, control):
    found = under_title(f"{byline}<p>{control}</p>")
    assert (names(found), found.complete) == (FIVE, False)


@pytest.mark.parametrize(
    "byline",
    [
        f"<p>{WITH_AND}</p><p><button>Show all authors</button></p>",
        f"<p><button>Show all authors</button></p><p>{LINKS}</p>",
        f"<p>{', '.join(THREE)}, <span hidden>{FIVE[3]}</span> <a>…</a> &amp; {FIVE[4]}</p>",
        f"<p>{LINKS} <button aria-expanded=false>Rādīt vairāk</button></p>",
    ],
)
def test_and_so_do_these_less_usual_ones(byline):
    assert not under_title(byline).complete


@pytest.mark.parametrize(
    "byline",
    [
        f"<p>{WITH_AND}</p><button>Show more</button>",
        f"<p>{LINKS}<sup>a</sup></p><button>Show more</button>",
        f'<p>{LINKS} <button aria-expanded="false">Show affiliations</button></p>',
        f"<p>{LINKS}</p><button>保存</button><button>分享</button>",
        f"<p>{', '.join(THREE)}, <a>...</a> <span hidden>{', '.join(FIVE[3:])}</span></p>",
        f'<p>{WITH_AND} <a href="#">View all authors and affiliations</a></p>',
        f"<p>{', '.join(THREE)}, <a>…</a> <span hidden>{FIVE[3]}</span> &amp; {FIVE[4]}</p>",
        f"<p>{LINKS} <button>Add to library</button></p>",
        f'<p>{LINKS}</p><a href="#text">Полный текст</a>',
        f"<p>{LINKS}</p><button>원문보기</button>",
        f'<p>{LINKS}</p><a href="javascript:;">收藏</a>',
        f"<p>{LINKS}</p><a>More by these authors</a>",
        f'<p>{LINKS}</p><p style="display: none"><a>View additional authors</a></p>',
        f'<p class="truncated">{WITH_AND}</p><button>Show all authors</button>',
        f"<p>{', '.join(THREE)}<span hidden>, {', '.join(FIVE[3:])}</span> <a>Show all</a></p>",
    ],
)
def test_other_buttons_and_those_that_only_unhide_leave_it_whole(byline):
    found = under_title(byline)
    assert (names(found), found.complete) == (FIVE, True)


def test_the_count_on_an_ellipsis_tells_whether_it_hides_anyone():
    def dotted(count):
        dots = f'<li title="Show all {count} authors">…</li>'
        return under_title(f"<ul>{ITEMS}{dots}<li><a>Karl Lund</a></li></ul>")

    assert (dotted(6).complete, dotted(9).complete, dotted(9).stated_count) == (True, False, 9)


@pytest.mark.parametrize("name", ["Thomas More", "Alla Sheffer", "Andreu Mas"])
def test_a_name_is_no_button(name):
    assert offer(name) is Offer.NOTHING
