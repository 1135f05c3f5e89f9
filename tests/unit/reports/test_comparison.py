import json
from dataclasses import replace
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from byline.indices.rules import Rules
from byline.records import Count, Totals
from byline.results.comparison import Comparison
from byline.results.lists import MemberDecisions
from byline.results.method import Method
from byline.results.work import DECIDED, Claim
from interfaces.reports.terminal import comparison as compared
from tests.unit.reports.making import METHOD, ada, failed, judged, listing, report, someone, title


def moves(old, new, key, method=METHOD):
    [change] = Comparison(report(old), report(new, method=method)).changes()
    [figure] = [each for each in change.figures if each.key == key]
    return {move.cause.value: (move.low, move.high) for move in figure.moves}


def test_nothing_moves_between_equal_results():
    comparison = Comparison(report(ada(), failed()), report(failed(), ada()))
    assert (
        list(compared.comparison_lines(comparison))[-1] == "Of 2 people in both results, 0 changed."
    )


def test_many_people_get_a_line_each_after_the_summary_and_their_papers_on_request():
    def result(*listings):
        people = [someone(*listings, name=f"Ada Bruni{'a' * n}") for n in range(4)]
        return report(*people)

    comparison = Comparison(result(listing(1, 3)), result(*(listing(n, 3) for n in range(1, 8))))
    lines = [" ".join(line.split()) for line in compared.comparison_lines(comparison)]
    row = lines.index("Ada Bruni 1 → 7 3 → 21 1 → 3 papers added")
    assert "Of 4 people in both results, 4 changed." in lines[:row] and title(2) not in str(lines)
    assert title(2) in str(list(compared.comparison_lines(comparison, details=True)))
    member = next(comparison.new.people()).assessment.member
    own = list(compared.person_comparison_lines(comparison, "", "", member))
    assert sum("counts now" in line for line in own) == 6


def test_each_cause_gets_its_own_amount():
    old = someone(listing(1, 30), listing(2, 20), listing(3, 7))
    new = someone(listing(1, 34), listing(2, 20, 4), listing(4, 2))
    assert moves(old, new, "citations") == {
        "removed": (-7, -7),
        "added": (2, 2),
        "citations": (4, 4),
    }
    assert moves(old, new, "hm")["authors"] == (Fraction(-1, 4),) * 2


def test_a_paper_that_a_partial_list_does_not_show_was_not_removed():
    whole = someone(listing(1, 30), listing(2, 20))
    partial = someone(listing(1, 30), about={"whole": False, "unseen_citations_at_most": 30})
    assert (
        list(moves(whole, partial, "papers")) == ["unseen"] == list(moves(partial, whole, "papers"))
    )


def test_moves_that_cancel_out_are_shown():
    old, new = someone(listing(1, 5)), someone(listing(2, 5))
    assert moves(old, new, "papers") == {"removed": (-1, -1), "added": (1, 1)}


def test_a_completed_byline_moves_the_two_ends_apart():
    old, new = someone(listing(1, 9, 3, cut=True)), someone(listing(1, 9, 8))
    assert moves(old, new, "hm") == {"authors": (Fraction(1, 8), Fraction(-1, 8))}
    text = "\n".join(compared.comparison_lines(Comparison(report(old), report(new))))
    assert "author counts (lower end +0.13, upper end -0.13)" in text
    assert "authors ≥ 4 → 8" in text


def test_a_change_of_rules():
    person = someone(listing(1, 5), listing(2, 3, year=2001))
    assert moves(person, person, "citations", Method(Rules(2026, 2010))) == {"rules": (-3, -3)}


def test_another_source_is_not_taken_for_papers_coming_and_going():
    old = someone(listing(1, 5), listing(2, 3))
    new = someone(listing(1, 9, source="scholar", year=2021), listing(3, 1, source="scholar"))
    assert moves(old, new, "citations") == {"source": (2, 2)}
    [change] = Comparison(report(old), report(new)).changes()
    assert sum(edit.new is None for edit in change.edits) == 1


def test_a_rejection_and_its_undoing_are_decisions():
    papers = listing(1, 5), listing(2, 3)
    log = ("Decision 1: “Its title at the time” is not this person's.",)
    rejecting = someone(
        *papers, rulings=lambda keys: MemberDecisions(frozenset([keys[title(2)]]), log=log)
    )
    assert moves(someone(*papers), rejecting, "citations") == {"decisions": (-3, -3)}
    assert moves(rejecting, someone(*papers), "citations") == {"decisions": (3, 3)}


def test_a_dropped_paper_is_not_put_down_to_a_decision_that_quotes_its_title():
    log = (f"Decision 1: “{title(2)}” has 4 authors.",)
    dropped = someone(listing(1, 5), rulings=lambda _: MemberDecisions(log=log))
    assert list(moves(someone(listing(1, 5), listing(2, 3)), dropped, "citations")) == ["removed"]


def test_an_author_count_set_by_hand_is_a_decision():
    assessment, [item], byline = someone(listing(1, 9, 4))
    claims = (*item.work.claims, Claim("officer", DECIDED, Count(4, 4), 0, False))
    decided = assessment, (replace(item, work=replace(item.work, claims=claims)),), byline
    assert list(moves(someone(listing(1, 9, 2)), decided, "hm")) == ["decisions"]


def test_a_merge_takes_in_what_it_does_to_the_paper_that_stays():
    twice = listing(1, 10), replace(listing(1, 4), native_id="again")
    merged = someone(*twice, rulings=lambda keys: MemberDecisions(merged=frozenset(keys.values())))
    assert moves(someone(*twice), merged, "citations") == {"merged": (-4, 0)}
    assert moves(merged, someone(*twice), "papers") == {"split": (1, 1)}


def test_what_the_rows_of_a_partial_list_do_not_explain_is_due_to_the_rest():
    def partial(first, stated):
        about = {"whole": False, "unseen_citations_at_most": 9, "stated": Totals(citations=stated)}
        return someone(listing(1, first), about=about)

    found = moves(partial(10, 50), partial(60, 107), "citations")
    assert found == {"citations": (50, 50), "unseen": (7, 7)}


def test_a_failed_source_is_no_fall_to_zero():
    assert moves(ada(), failed("Ada Bruni"), "h") == {"availability": (None, None)}


def test_people_are_paired_by_id_before_name():
    old = [failed("A Rossi", staff_id="1"), failed("Eva Neri", ids=("orcid:1",)), failed("Gone")]
    old.append(failed("Wei Wang", ids=("orcid:2",)))
    new = [failed("Eva Galli", ids=("orcid:1",)), failed("Anna Rossi", staff_id="1")]
    new.append(failed("Wei Wang", ids=("orcid:3",)))
    comparison = Comparison(report(*old), report(*new))
    assert [member.name for member in comparison.left] == ["Gone", "Wei Wang"]
    assert [member.name for member in comparison.joined] == ["Wei Wang"]


def test_a_verdict_that_changed_with_its_thresholds():
    comparison = Comparison(report(ada(), method=judged(0.5)), report(ada(), method=judged(2)))
    found = json.loads(b"".join(compared.comparison_json(comparison)))
    assert found["notes"] == ["The table of thresholds changed."]
    assert [each["outcome"] for each in found["changed"][0]["verdict"].values()] == ["pass", "fail"]
    assert "  Verdict: pass (simulation) → fail (simulation)" in compared.comparison_lines(
        comparison
    )


def test_an_indicator_that_moved_is_shown_though_no_index_or_verdict_did():
    method = judged(0.1)
    old, new = (
        report(someone(listing(1, 9), listing(2, 9, year=year)), method=method)
        for year in (2020, 1990)
    )
    text = "\n".join(compared.comparison_lines(Comparison(old, new)))
    assert "Was: impact, 1997–2026: 1 against" in text and "Now: impact, 1997–2026: 0.50 " in text


PAPERS = st.dictionaries(
    st.integers(0, 6),
    st.tuples(st.integers(0, 12), st.integers(1, 4), st.booleans(), st.integers(2018, 2021)),
    min_size=1,
)


@given(PAPERS, PAPERS, st.sampled_from([None, 2020]), st.booleans())
def test_the_moves_add_up_to_the_change(before, after, first_year, whole):
    keys = ("papers", "citations", "h", "g", "hm", "hI_norm", "AWCR")
    old, new = (
        report(
            someone(
                *(listing(n, c, a, cut=cut, year=y) for n, (c, a, cut, y) in papers.items()),
                about={"whole": is_whole},
            ),
            method=Method(Rules(2026, year), keys),
        )
        for papers, year, is_whole in ((before, None, whole), (after, first_year, True))
    )
    comparison = Comparison(old, new)
    figures = {each.key: each for change in comparison.changes() for each in change.figures}
    for key in keys:
        was, now = (next(result.people()).indices[key] for result in (old, new))
        assert was == now or key in figures
        found = figures[key].moves if key in figures else ()
        if was and now and all(move.low is not None for move in found):
            assert sum(move.low for move in found) == now.low - was.low
        if was and now and whole and all(move.high is not None for move in found):
            assert sum(move.high for move in found) == now.high - was.high
    assert list(compared.comparison_lines(comparison))
