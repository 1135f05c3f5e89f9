"""The selection against the worked cases, and against brute force on small random cases."""

import json
import random
from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import product

import pytest

from byline.errors import BylineError
from byline.records import Appointment, Kind, Member
from byline.submissions import problem, solver
from byline.submissions.rules import load_rules
from byline.submissions.scores import OfficeScore, predicted, read_scores
from byline.submissions.selection import ExerciseSubmission, select
from byline.submissions.staff import posts_of
from byline.submissions.values import CandidateOutput, Entrant, Output, Ruling, SelectionOutcome
from interfaces.reports.selection_tables import by_name

VQR, REF, POLAND = map(load_rules, ("vqr-2020", "ref-2029", "poland-2022"))


def paper(key, score=1, ruling=None, **facts):
    return CandidateOutput(Output(str(key), str(key), **facts), Decimal(score), ruling=ruling)


def person(number, *papers, unit="A", **facts):
    return Entrant(number, f"P{number}", unit, papers, **facts)


def chosen(made):
    return {(p.name, c.candidate.output.key): c.weight for p in made.people for c in p.selected}


def vectors(shared, name):
    lines = (shared / f"data/exercises/vectors/{name}.jsonl").read_text().splitlines()
    return [(case["inputs"], case["expected"]) for case in map(json.loads, lines)]


def test_polish_slot_limits_reproduce_from_appointments(shared):
    cases = vectors(shared, "poland-limits")
    for given, expected in cases:
        posts = tuple(
            Appointment("A", share=share, start=date(year, 1, 1), end=date(year, 12, 31))
            for year, each in enumerate(given["years"], 2026 - len(given["years"]))
            if (share := each["employment"] * each["discipline_share"])
        )
        rules = POLAND.with_values({"staff_from": date(2026 - len(given["years"]), 1, 1)})
        made = select(rules, posts_of(rules, 1, Member("Ada", stated_appointments=posts)))
        assert made.people[0].maximum == Decimal(expected["slots"])
    assert len(cases) == 6


def test_quotas_and_double_weighting_reproduce(shared):
    cases = vectors(shared, "vqr-ref-counts")
    for given, expected in cases:
        if sizes := given.get("researchers_by_department"):
            people = [person(n, unit=str(u)) for u, size in enumerate(sizes) for n in range(size)]
            quotas = [unit.quota for unit in select(VQR, people).units]
            assert [quotas, sum(quotas)] == list(expected.values())
        elif "fte" in given:
            assert REF.quota_for(Decimal(given["fte"])) == expected["outputs"]
        else:
            double, count = given["double_weighted"], given["attributed_to"]
            rules = REF.with_values({"uses_in_unit": 1 if double else count})
            people = [person(n, paper(0, 3, Ruling(n, True), double=double)) for n in range(count)]
            made = select(rules, people)
            assert made.units[0].places == expected["counts_for_unit"]
            assert {each.places for each in made.people} == {expected["counts_for_each_person"]}
    assert len(cases) == 11


def random_case(rng, rules):
    outputs = [
        Output(
            str(n),
            str(n),
            kind=rng.choice([Kind.ARTICLE, Kind.ARTICLE, Kind.BOOK]),
            authors=rng.choice([2, 7]),
            double=not rules.slots and rng.random() < 0.25,
            closed=rng.random() < 0.4,
        )
        for n in range(7)
    ]
    scores = {each: Decimal(rng.randint(0, 8)) / 2 for each in outputs}
    own = [[] for _ in range(rng.randint(1, 4))]
    for number, (at, output) in enumerate(
        rng.sample([*product(range(len(own)), outputs)], min(8, 7 * len(own)))
    ):
        book = output.kind is Kind.BOOK and rng.random() < 0.7
        slots = Decimal(rng.choice(["1", "0.5", "0.7071", "0.3333"]) if rules.slots else 1)
        ruling = Ruling(number, rng.random() < 0.5) if rng.random() < 0.1 else None
        own[at].append(CandidateOutput(output, scores[output], slots, book, book, ruling=ruling))
    shares = ["1"] if rules.count_heads else ["1", "1", "0.6", "0.25"]
    return [
        person(n, *papers, unit=rng.choice("AABC"), share=Decimal(rng.choice(shares)))
        for n, papers in enumerate(own)
    ]


def keeps_unit_rules(name, staff, picks):
    """The three exercises' rules, written out plainly and apart from the product's model."""
    fte = sum(each.share for each in staff)
    used = {p.name: sum(c.slots * w for who, c, w in picks if who is p) for p in staff}
    if name == "poland-2022":
        books = {
            p.name: sum(c.slots for q, c, _ in picks if q is p and c.small_book) for p in staff
        }
        return (
            all(used[p.name] <= max(1, 4 * p.share) for p in staff)
            and all(books[p.name] <= max(1, 2 * p.share) for p in staff)
            and sum(books.values()) <= 3 * fte / 5
            and sum(used.values()) <= max(0, 3 * fte - 3 * sum(not p.candidates for p in staff))
        )
    if name == "vqr-2020":
        return (
            max(used.values()) <= 4
            and sum(max(1, each) for each in used.values()) <= 5 * len(staff) // 2
            and len({c.output for _, c, _ in picks}) == len(picks)
            and all(w == 1 or c.output.kind is Kind.BOOK for _, c, w in picks)
        )
    uses = Counter(c.output for _, c, w in picks for _ in range(w))
    articles = [c.output.closed for _, c, _ in picks if c.output.kind is Kind.ARTICLE]
    return (
        max(used.values()) <= 5
        and sum(used.values()) <= (5 * fte + 1) // 2
        and all(count <= 1 + output.double for output, count in uses.items())
        and sum(articles) <= max(1, len(articles) / 4)
    )


def merit(name, people, picks):
    """Return a submission's locks, minimums, places and score, or None if it is not legal."""
    for unit in {each.unit for each in people}:
        staff = [each for each in people if each.unit == unit]
        if not keeps_unit_rules(name, staff, [each for each in picks if each[0].unit == unit]):
            return None
    uses = Counter(c.output for _, c, _ in picks)
    if name == "vqr-2020" and any(n > 2 + (out.authors >= 6) for out, n in uses.items()):
        return None
    if any(c.ruling and not c.ruling.locks for _, c, _ in picks):
        return None
    return (
        sum(bool(c.ruling) for _, c, _ in picks),
        len({p.name for p, _, _ in picks}) * (name == "vqr-2020"),
        sum(w for _, _, w in picks) * (name != "poland-2022"),
        sum(c.score * w for _, c, w in picks),
    )


def check_against_brute_force(rules, cases):
    # Larger shares than the real ones, so that these limits matter in units of a few people.
    rules = rules.with_values({"settings": {}, "closed_share": "0.25", "unit_book_share": "0.2"})
    rng = random.Random(rules.name)
    for _ in range(cases):
        people = random_case(rng, rules)
        pairs = [(p, c) for p in people for c in p.candidates]

        def merit_of(weights, pairs=pairs, people=people):
            picks = [(p, c, w) for (p, c), w in zip(pairs, weights, strict=True) if w]
            return merit(rules.name, people, picks)

        every = product(*(range(2 + c.output.double) for _, c in pairs))
        best, made = max(filter(None, map(merit_of, every))), select(rules, people)
        assert merit_of([chosen(made).get((p.name, c.output.key)) for p, c in pairs]) == best
        assert (made.score, made.gap) == (best[-1], 0)
        shuffled = [replace(p, candidates=p.candidates[::-1]) for p in people]
        assert select(rules, rng.sample(shuffled, len(people))) == made


@pytest.mark.parametrize("rules", [VQR, REF, POLAND], ids=lambda each: each.name)
def test_small_cases_equal_brute_force_in_any_order(rules):
    check_against_brute_force(rules, 20)


@pytest.mark.parametrize("rules", [VQR, REF, POLAND], ids=lambda each: each.name)
def test_a_search_that_starts_with_few_free_options_is_still_exact(rules, monkeypatch):
    monkeypatch.setattr(solver, "_SMALL_PROBLEM", 1)
    check_against_brute_force(rules.with_values({"tolerance": 0}), 15)


def test_a_large_part_is_sought_by_cases_and_is_still_exact(monkeypatch):
    monkeypatch.setattr(solver, "_MOST_FREE", 0)
    check_against_brute_force(REF, 15)


def test_a_unit_that_cannot_be_full_names_the_limit_and_who_is_short():
    made = select(VQR, [person(1, *(paper(n, n) for n in range(1, 7))), person(2), person(3)])
    assert (made.units[0].quota, made.units[0].places, made.score) == (7, 4, 18)
    assert made.units[0].binding[-1].startswith(problem.PERSON_FULL[:20])
    assert [each.short_by for each in made.people] == [0, 1, 1]
    assert [(c.score, c.outcome) for c in made.people[0].choices[4:]] == [
        (2, SelectionOutcome.RESERVE),
        (1, SelectionOutcome.NOT_CHOSEN),
    ]


def test_each_lock_and_bar_has_its_cost():
    papers = paper(1, 9, Ruling(1, False)), paper(2, 5), paper(3, 4), paper(4, 1, Ruling(2, True))
    made = select(VQR, [person(1, *papers)])
    assert (made.score, made.cost_of_rulings) == (6, 8)
    assert {each.ruling.number: each.cost for each in made.rulings} == {1: 4, 2: 3}


def test_only_the_unverified_rules_that_change_the_answer_are_named():
    assert select(VQR, [person(1, paper(1), paper(2), paper(3))]).settings == ()
    shared = [person(n, paper(0, 5), paper(n), unit=str(n)) for n in (1, 2)]
    assert [(e.key, e.score) for e in select(VQR, shared).settings] == [("uses_in_institution", 7)]
    assert select(load_rules("vqr-2020", {"uses_in_institution": "1"}), shared).settings == ()


def test_chapters_doctoral_students_and_two_disciplines_are_limited():
    chapters = [replace(paper(n, 50), part_of=("isbn", 120)) for n in range(3)]
    assert select(POLAND, [person(1, *chapters)]).score == 100
    student = person(3, paper(5, 70), paper(6, 70), student=True)
    assert select(POLAND, [person(1, paper(1)), person(2, paper(2)), student]).score == 72
    assert select(POLAND, [person(1, paper(1, 9), unit=unit) for unit in "AB"]).score == 9


def test_an_answer_that_breaks_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(solver, "_solve_part", lambda *_: solver.Solution(frozenset(range(5)), 0))
    with pytest.raises(BylineError):
        select(VQR, [person(1, *map(paper, range(5)))])


def odd_cycles(count):
    """In each triangle one option of three may be chosen, but halves would give more."""
    pairs = [(3 * n + a, 3 * n + b) for n in range(count) for a, b in ((0, 1), (1, 2), (0, 2))]
    limits = [solver.Limit(dict.fromkeys(pair, 1), 1) for pair in pairs]
    joining = solver.Limit(dict.fromkeys(range(6 * count), 1), 2 * count)
    return 6 * count, [*limits, joining], [{n: 1000 - n for n in range(6 * count)}]


def test_a_search_that_would_be_too_large_stops_and_states_its_gap(monkeypatch):
    size, limits, goals = odd_cycles(40)
    best = solver.Solver().solve(size, limits, goals)
    monkeypatch.setattr(solver, "_MOST_FREE", 0)
    assert solver.Solver().solve(size, limits, goals).slack == 0, "a wide gap gets a last search"
    monkeypatch.setattr(solver, "_LAST_FREE", 0)
    early = solver.Solver().solve(size, limits, goals)
    most, reached = (sum(map(goals[0].get, each.chosen)) for each in (best, early))
    assert best.slack == 0 < early.slack and reached <= most <= reached + early.slack


def knapsacks():
    """A problem that needs many nodes for a proof."""
    rng = random.Random(1)
    weights = [{n: rng.randint(100, 999) for n in range(24)} for _ in range(3)]
    limits = [solver.Limit(each, sum(each.values()) // 2) for each in weights]
    return 24, limits, [{n: sum(each[n] for each in weights) + 500 for n in range(24)}]


def test_a_search_stops_on_a_count_of_work_and_states_its_gap(monkeypatch):
    size, limits, goals = knapsacks()
    best = solver.Solver().solve(size, limits, goals)
    monkeypatch.setattr(solver, "_MOST_WORK", 2 * size)
    early = solver.Solver().solve(size, limits, goals)
    most, reached = (sum(map(goals[0].get, each.chosen)) for each in (best, early))
    assert best.slack == 0 < early.slack and reached <= most <= reached + early.slack
    assert solver.Solver().solve(size, limits, goals) == early


def test_a_search_that_finds_nothing_within_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(solver, "_MOST_WORK", 0)
    with pytest.raises(BylineError, match="reached its limit"):
        solver.Solver().solve(*knapsacks())


@pytest.mark.parametrize("always_allowed", [0, 1])
def test_a_search_by_cases_reaches_the_same_score(always_allowed):
    rules = REF.with_values({"closed_share": "0.15", "closed_always_allowed": always_allowed})
    rng = random.Random(always_allowed)
    for _ in range(12):
        papers = []
        for n in range(40):
            book, closed = rng.random() < 0.2, rng.random() < 0.4
            facts = {"kind": Kind.BOOK if book else Kind.ARTICLE, "double": book, "closed": closed}
            papers.append(paper(n, rng.randint(1, 30) + 9 * closed, **facts))
        people = [person(n, *rng.sample(papers, 8)) for n in range(rng.randint(2, 7))]
        plain, by_cases = (
            ExerciseSubmission(problem.Problem(rules, people), solver.Solver(), what_if=what_if)
            for what_if in (False, True)
        )
        assert (by_cases.score, by_cases.gap) == (plain.score, 0)


def test_scores_are_read_as_offices_save_them():
    saved = "DOI;Score;Double\nhttps://doi.org/10.5555/A;0,8;\n10.5555/b;4*;yes\n10.5555/c;;\n"
    assert read_scores(saved.encode("utf-16"), "mock.csv").scores == {
        "10.5555/a": OfficeScore(Decimal("0.8")),
        "10.5555/b": OfficeScore(Decimal(4), True),
    }
    assert [predicted(at, REF.prediction) for at in (0, 45, 100)] == [1, 2.5, 4]


@pytest.mark.parametrize(
    "rows", ["10.5555/a,-1", "10.5555/a,good", "x,1", "10.5555/a,1\n10.5555/A,2"]
)
def test_a_score_that_is_not_clear_is_refused(rows):
    with pytest.raises(BylineError):
        read_scores(f"doi,score\n{rows}\n".encode(), "mock.csv")


@pytest.mark.parametrize("typed", [{"quota": "9"}, {"uses_in_institution": "many"}])
def test_a_wrong_setting_is_refused(typed):
    with pytest.raises(BylineError):
        load_rules("vqr-2020", typed)


def test_people_are_shown_by_family_name_with_their_newest_ineligible_output_first():
    old = [replace(paper(year, 0, year=year), obstacle="Not this") for year in (2001, 2022, 2010)]
    names = ["Zeno, Ada", "çelik, Ömer", "Ugo Dalla"]
    made = select(VQR, [replace(person(n, *old), name=name) for n, name in enumerate(names)])
    assert [each.name for each in by_name(made)] == ["çelik, Ömer", "Ugo Dalla", "Zeno, Ada"]
    assert [each.candidate.output.year for each in made.people[0].choices] == [2022, 2010, 2001]
