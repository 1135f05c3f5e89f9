from collections import defaultdict

import pytest

from byline.names.folding import words
from byline.sources import scholar
from byline.sources.replies import BotCheck, NotFound
from byline.sources.scholar.profile import read_page


def pages(recordings, *kinds):
    found = [each for each in recordings.under("google-scholar/") if each[2].get("kind") in kinds]
    assert found
    for name, body, expect in found:
        assert scholar.page_kind(body) == expect["kind"], name
    return found


def totals(found):
    return {key: getattr(found.stated, key) for key in ("citations", "h", "i10")}


def test_every_profile_page(recordings, figures):
    for name, body, expect in pages(recordings, "profile"):
        found, page = scholar.read_profile(body), read_page(body)
        rows, first = [row.listing for row in page.rows], expect["first_row"]
        assert (found.owner, len(rows)) == (expect["name"], expect["rows"]), name
        assert figures(found.listings) == expect["from_rows"], name
        assert totals(found) == (expect["stated"] or dict.fromkeys(totals(found))), name
        assert page.ends == (expect["show_more_enabled"] is False), name
        cut = [n for n, row in enumerate(rows) if row.authors.cut]
        assert cut == expect["truncated_author_rows"], name
        struck = [n for n, row in enumerate(page.rows) if row.struck]
        assert struck == expect["struck_duplicate_rows"], name
        # One owner typed 8 for a year, which is as good as none.
        undated = expect["blank_year_rows"] + body.count(b'gsc_a_hc gs_ibl">8<')
        assert sum(row.year is None for row in rows) == undated, name
        uncited = sum(row.listing.citations == 0 and not row.struck for row in page.rows)
        assert uncited == expect["blank_citation_rows"], name
        assert (rows[0].title, rows[0].citations) == (first["title"], first["citations"]), name
        assert str(rows[0].year or "") == first["year"], name
        names = [sorted(words(part)) for part in first["authors"].split(", ") if words(part)]
        signed = (*rows[0].authors.people, *rows[0].authors.groups)
        assert [sorted(words(str(each))) for each in signed] == names, name
        assert len({row.native_id for row in rows}) == len(rows), name
        if not expect["sorted_by_citations"]:
            assert found.unseen_citations_at_most is None, name


def test_whole_lists_give_the_stated_figures(recordings, figures):
    sets = defaultdict(list)
    for name, body, expect in pages(recordings, "profile"):
        if "complete" in name or ("pagesize100" in name and "count-jump" not in name):
            sets[expect.get("page_set") or name].append(body)
        elif expect["show_more_enabled"] is not False:
            assert not scholar.read_profile(body).whole, name
    assert len(sets) == 23
    for name, bodies in sets.items():
        found = scholar.join_profile_pages(bodies[::-1])
        assert found.whole, name
        assert figures(found.listings) == totals(found), name
        if len(bodies) > 1:
            assert not scholar.join_profile_pages(bodies[:-2] + bodies[-1:]).whole, name


def test_every_result_page(recordings):
    for name, body, expect in pages(recordings, "results"):
        listings = scholar.read_results(body).listings
        found = [(each.citations, each.authors.cut) for each in listings]
        assert found == [(item["cited_by"], item["authors_cut"]) for item in expect["items"]], name
        for listing, item in zip(listings, expect["items"], strict=True):
            assert listing.authors.from_start != item["gs_a"].startswith("…"), name
            assert listing.year is None or str(listing.year) in item["gs_a"], name
            assert not listing.title.startswith("["), name
        linked = {i for each in listings for person in each.authors.people for i in person.ids}
        assert linked, name
        assert linked <= {f"scholar:{user}" for user in expect["linked_profile_ids"]}, name


def test_the_page_of_a_paper(recordings):
    ((_, body, expect),) = pages(recordings, "detail")
    paper, fields = scholar.read_detail(body), expect["fields"]
    assert (paper.title, paper.citations) == (expect["title"], expect["cited_by"])
    assert ", ".join(map(str, paper.authors.people)) == fields["Authors"]
    assert (paper.venue, paper.pages) == (fields["Journal"], fields["Pages"])
    assert {str(year): count for year, count in paper.citations_by_year} == expect["per_year"]
    assert paper.native_id == expect["citation_for_view"]


@pytest.mark.parametrize("read", [scholar.read_profile, scholar.read_results, scholar.read_detail])
def test_no_refusal_gives_a_list(recordings, read):
    for _, body, expect in pages(recordings, "blocked", "sign_in", "not_found"):
        assert scholar.recognises(body)
        with pytest.raises(BotCheck if expect["kind"] == "blocked" else NotFound):
            read(body)
