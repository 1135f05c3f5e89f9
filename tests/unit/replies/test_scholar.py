import quopri

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.errors import BylineError
from byline.records import Count, Kind, Totals
from byline.sources import scholar
from byline.sources.replies import BadReply, BotCheck
from byline.sources.scholar.profile import read_page

COUNTS = list(range(27, 0, -1))


def row(number, count, *, query="", struck=False, user="U", authors="A Bruni, C Müller"):
    return (
        f'<tr class="gsc_a_tr"><td class="gsc_a_t"><a class="gsc_a_at" href="/citations?user={user}'
        f'{query}&amp;citation_for_view={user}:k{number}">Paper {number}</a>'
        f'<div class="gs_gray">{authors}</div><div class="gs_gray">Acta 4 (2), 10-19'
        f'<span class="gs_oph">, 2020</span></div></td><td class="gsc_a_c"><a class="gsc_a_ac'
        f'{" gsc_a_acm" * struck}">{count or ""}</a></td><td class="gsc_a_y">2020</td></tr>'
    )


def page(start=0, stop=27, *, stated=378, rows=None, extra="", ends=None, **options):
    rows = [row(n, COUNTS[n], **options) for n in range(start, stop)] if rows is None else rows
    cells = "".join(f'<td class="gsc_rsb_std">{n}</td>' for n in (stated, 0, 14, 0, 18, 0))
    disabled = " disabled" * (stop == 27 if ends is None else ends)
    return (
        f'<html><meta charset="ISO-8859-1"><div id="gsc_prf_in">Ada Bruni</div>{extra}'
        f"<table><tr>{cells * (stated is not None)}</tr></table><table>{''.join(rows)}</table>"
        f'<span id="gsc_a_nn">Articles {start + 1}&ndash;{start + len(rows)}</span>'
        f'<button id="gsc_bpf_more"{disabled}></button></html>'
    ).encode()


def test_a_whole_profile():
    found = scholar.read_profile(page())
    assert (found.whole, found.owner, found.notes) == (True, "Ada Bruni", ())
    assert found.stated == Totals(None, 378, 14, 18)
    first = found.listings[0]
    assert (first.native_id, first.citations, first.year) == ("U:k0", 27, 2020)
    assert (first.venue, first.volume, first.pages) == ("Acta", "4", "10-19")


def test_the_first_twenty_rows_are_not_the_total():
    first = scholar.read_profile(page(0, 20))
    assert (first.whole, first.unseen_citations_at_most) == (False, 8)
    both = scholar.join_profile_pages([page(20, 27), page(0, 20)])
    assert (both.whole, len(both.listings)) == (True, 27)


def test_no_bound_in_date_order_or_from_a_later_page():
    for body in (page(0, 20, query="&amp;sortby=pubdate"), page(20, 27)):
        found = scholar.read_profile(body)
        assert (found.whole, found.unseen_citations_at_most) == (False, None)


@given(st.lists(st.tuples(st.integers(0, 26), st.integers(1, 27)), min_size=1, max_size=6))
def test_any_pages_give_a_true_account(spans):
    spans = [(start, min(27, start + size)) for start, size in spans]
    bodies = [page(*span) for span in spans]
    found = scholar.join_profile_pages(bodies)
    missing = [COUNTS[n] for n in range(27) if not any(a <= n < b for a, b in spans)]
    assert found == scholar.join_profile_pages(bodies[::-1])
    assert (found.whole, len(found.listings)) == (not missing, 27 - len(missing))
    if found.unseen_citations_at_most is not None:
        assert max(missing) <= found.unseen_citations_at_most


def test_a_list_that_moved_between_saves_is_not_whole():
    shifted = page(20, rows=[row(n, COUNTS[n]) for n in (19, *range(21, 27))], stated=None)
    assert not scholar.join_profile_pages([page(0, 20, stated=None), shifted]).whole


def test_an_empty_page_past_the_end_closes_the_list():
    form = '<div id="gsc_art"><form action="/citations?user=U&amp;cstart=27"></form></div>'
    past = page(rows=['<tr class="gsc_a_tr"><td class="gsc_a_e">None</td></tr>'], extra=form)
    assert not scholar.read_profile(past).whole
    assert scholar.join_profile_pages([past, page(ends=False)]).whole


def test_pages_of_two_people_are_refused():
    with pytest.raises(BylineError, match="different profiles"):
        scholar.join_profile_pages([page(0, 20), page(20, 27, user="V")])


def test_pages_of_different_days_are_not_mixed():
    found = scholar.join_profile_pages([page(20, 27, stated=300), page(0, 20)])
    assert (found.whole, len(found.listings)) == (False, 20)
    assert "different days" in found.notes[0]


def test_rows_short_of_the_stated_total_are_not_whole():
    found = scholar.read_profile(page(stated=500))
    assert not found.whole
    assert "378" in found.notes[0]


def test_struck_rows_are_left_out_and_metrics_may_be_absent():
    found = scholar.read_profile(page(rows=[row(0, 9), row(1, 9, struck=True)], stated=None))
    assert ([x.citations for x in found.listings], found.whole) == ([9], True)
    assert found.stated == Totals()


def test_a_file_cut_anywhere_gives_no_wrong_count():
    body = page(0, 3, ends=True, stated=None)
    for length in range(body.index(b"<button")):
        try:
            found = scholar.read_profile(body[:length])
        except BadReply:
            continue
        assert not found.whole
        assert [x.citations for x in found.listings] == COUNTS[: len(found.listings)]


def test_however_the_page_was_saved():
    text = page().decode()
    archive = (
        b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    ) + (quopri.encodestring(page()) + b"\n--b--\n")
    expected = scholar.read_profile(page())
    assert expected.listings[0].authors.people[1].name.family == "Müller"
    for body in (archive, *(text.encode(name) for name in ("latin-1", "utf-16", "utf-8-sig"))):
        assert scholar.recognises(body)
        assert scholar.read_profile(body) == expected


def test_a_year_without_a_bar_is_zero():
    labels = "".join(f'<span class="gsc_g_t">{year}</span>' for year in range(2018, 2022))
    bars = (f'<a class="gsc_g_a" style="z-index:{z}">{n}</a>' for z, n in ((4, 3), (2, 5), (1, 8)))
    chart = read_page(page(extra=labels + "".join(bars))).chart
    assert chart == ((2018, 3), (2019, 0), (2020, 5), (2021, 8))


def test_words_in_a_script_make_neither_a_captcha_nor_a_profile():
    script = '<script>find("#gsc_prf_in", "gsc_a_tr"); say("unusual traffic from")</script>'
    assert scholar.read_profile(page(extra=script)).whole
    with pytest.raises(BotCheck):
        scholar.read_profile(f'<html>{script}<form id="gs_captcha_f"></form></html>'.encode())


def test_a_search_result_with_a_cut_byline():
    body = (
        '<div data-cid="c1"><div class="gs_ri"><h3 class="gs_rt"><span class="gs_ctc">[PDF]</span>'
        '<a href="https://example.org/1">On <b>ants</b></a></h3><div class="gs_a">A Bruni, '
        '<a href="/citations?user=abcdefgAAAAJ">C Dalla</a>, E Fermo…\xa0- Acta - B, 2018 - '
        'example.org</div><div class="gs_fl"><a href="/scholar?cites=7">Citato da 1.204</a>'
    )
    found = scholar.read_results(body.encode())
    (paper,) = found.listings
    assert not found.whole
    assert (paper.title, paper.venue, paper.year) == ("On ants", "Acta - B", 2018)
    assert (paper.citations, paper.authors.count) == (1204, Count(4, None))
    assert paper.authors.people[1].ids == ("scholar:abcdefgAAAAJ",)


def test_a_search_result_in_which_the_page_breaks_off_is_left_out():
    first, second = (
        f'<div class="gs_ri"><h3 class="gs_rt">{title}</h3><div class="gs_a">A Bruni, C Dalla, '
        'E Fermo - Acta, 2018</div><div class="gs_fl"><a href="/scholar?cites=7">Cited by 1204</a>'
        "</div></div>"
        for title in ("On ants", "On bees")
    )
    for cut in range(second.rindex("</a>")):
        found = scholar.read_results((first + second[:cut]).encode())
        assert [paper.title for paper in found.listings] == ["On ants"], second[:cut]


def test_the_page_of_a_paper_that_breaks_off_in_its_count_is_refused():
    body = (
        '<div id="gsc_oci_title">On ants</div><div class="gsc_oci_value">Ada Bruni</div>'
        '<div class="gsc_oci_value"><a href="/scholar?cites=7">Cited by 12'
    )
    with pytest.raises(BadReply):
        scholar.read_detail(body.encode())


@pytest.mark.parametrize("label", ["Authors", "Autori"])
def test_the_page_of_a_paper_has_the_whole_byline(label):
    names = "Ada Bruni, Carlo Dalla, Eva Fermo, Gil Hall, Ida Jona, Kim Lenz, Mia Nori, Oto Pace"
    fields = {label: names, "Date": "2018/9", "Conference": "Ants"}
    body = '<div id="gsc_oci_title">On ants</div>' + "".join(
        f'<div class="gsc_oci_field">{key}</div><div class="gsc_oci_value">{value}</div>'
        for key, value in fields.items()
    )
    paper = scholar.read_detail(body.encode())
    assert ", ".join(map(str, paper.authors.people)) == names
    assert (paper.authors.count, paper.year, paper.kind) == (Count(8, 8), 2018, Kind.CONFERENCE)
