"""Seeded histories of an office: new versions, recrawls, decisions, undoing and deleting, mixed.

After every step, finished runs have changed only by a decision, frozen files give what they gave,
and each private link opens its own person or nobody. HISTORIES=200 tries that many seeds.
"""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from random import Random

import pytest

from application import appeals
from application.decisions.decide import decide, latest_result, undo
from application.frozen import freeze_report, frozen_report
from application.results import report_of
from application.rosters import deletion
from application.run_control import cancel, refresh
from byline.errors import BylineError
from byline.records import Member
from byline.results.frozen import FrozenFile
from models.rosters import decisions, runs
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind
from models.rosters.runs import RunState
from tests.support.pipeline import SIGNED, listing
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime.run_tasks import work_once

STEPS = 16
TITLES = (
    "Tidal heating of icy moons",
    "Coral reefs under warming seas",
    "Migration of barchan dunes",
    "Glacier surges in Svalbard",
    "Salt marsh sediments and storm surges",
    "Peat fires and their smoke",
    "Moss on young basalt",
)
# `rank` is never read as a clue, so it says who a row really is. Two pairs are namesakes.
PEOPLE = (
    Member("Ada Bruni", "11", ("openalex:A1",), rank="ada"),
    Member("Ada Bruni", "12", files=("other-ada.csv",), rank="other ada"),
    Member("Carlo Dalla", "13", ("openalex:A2",), rank="carlo"),
    Member("Eva Fodor", "14", files=("eva.csv",), rank="eva"),
    Member("Eva Fodor", "15", ("openalex:A3",), ("other-eva.csv",), rank="other eva"),
)
BYLINE = "Ada Bruni; Carlo Dalla; Eva Fodor"


class History:
    def __init__(self, bench, seed):
        self.bench, self.context, self.random = bench, bench.context, Random(seed)
        self.figures, self.undecided, self.links, self.frozen = {}, {}, {}, []

    def read(self, query, *arguments):
        with self.bench.database.reading() as connection:
            return query(connection, *arguments)

    def finished_runs(self):
        return self.read(runs.find, runs.in_state(RunState.DONE))

    def current_run(self):
        some = self.random.choice(self.finished_runs())
        return self.read(runs.current, some.roster_id)

    def standing(self):
        return [each for each in self.read(decisions.changed_since, 0) if not each.undone]

    def some_papers(self):
        chosen = self.random.sample(TITLES, self.random.choice([2, 6, 6, 7]))
        cut = f"{BYLINE}; ..."
        return [
            (title, self.random.randint(20, 30), self.random.choice([BYLINE, BYLINE, cut]))
            for title in sorted(chosen)
        ]

    def change_the_world(self):
        for person in (each for each in PEOPLE if not self.figures or self.random.random() < 0.4):
            for each in person.ids:
                found = [listing(*paper) for paper in self.some_papers()]
                self.bench.answers[tuple(each.split(":"))] = found
            for name in person.files:
                counts = self.random.choice(["Citations", "Citations", "Scopus citations"])
                rows = [f"{t},{cited},{authors},2020" for t, cited, authors in self.some_papers()]
                table = "\n".join([f"Title,{counts},Authors,Year", *rows, ""]).encode()
                self.bench.files[name] = table if self.random.random() < 0.9 else b""

    def end(self, run):
        """Finish a run, or cancel it at some stage."""
        if self.figures and self.random.random() < 0.25:
            for _ in range(self.random.randint(0, 9)):
                if not (work_once(self.context) or self.bench.crawl_once()):
                    advance_run(self.context, self.bench.reread(run))
            with suppress(BylineError):
                cancel(self.context, run)
        self.bench.finish(run)

    def new_version(self):
        self.change_the_world()
        people = self.random.sample(PEOPLE, self.random.randint(2, 5))
        people = [replace(p, staff_id=None) if self.random.random() < 0.1 else p for p in people]
        self.end(self.bench.submit(*people, roster=self.random.choice(["one", "one", "two"])))

    def recrawl(self):
        self.change_the_world()
        self.end(refresh(self.context, self.current_run()))

    def decide(self):
        run = self.current_run()
        person = self.random.choice(list(report_of(self.context, run).people(with_items=True)))
        one, other = (self.random.choice(person.items).key if person.items else "" for _ in "12")
        request = self.random.choice(
            [
                DecisionRequest(DecisionKind.REJECT, one),
                DecisionRequest(DecisionKind.COUNT, one, authors=self.random.randint(4, 9)),
                DecisionRequest(DecisionKind.CITATIONS, one, citations=99),
                DecisionRequest(DecisionKind.YEAR, one, year=2011),
                DecisionRequest(DecisionKind.MERGE, one, other),
                DecisionRequest(DecisionKind.ADD, added=listing("Lichens of the far north", 7)),
                *[DecisionRequest(DecisionKind.ACCEPT)] * 4 * bool(person.assessment.held),
            ]
        )
        with suppress(BylineError):
            effect = decide(self.context, run, person.researcher_id, request, SIGNED)
            print(f"run {run.id}, person {person.researcher_id}: {effect.decision.subject}")
            return effect.decision

    def decide_and_undo(self):
        if decision := self.decide():
            undo(self.context, decision.id, SIGNED)

    def undo(self):
        if standing := self.standing():
            with suppress(BylineError):
                undo(self.context, self.random.choice(standing).id, SIGNED)

    def delete(self):
        every = self.read(runs.find)
        deletion.delete_run(self.context, self.random.choice([every[0], *every]))

    def prune(self):
        deletion.prune_runs(self.context, 0)

    def link_and_freeze(self):
        run = self.random.choice(self.finished_runs())
        for each in appeals.make_links(self.context, run, None, "", "officer", 30):
            self.links[each.link.removeprefix("/link/")] = each.member.rank
        freeze_report(report := report_of(self.context, run), file := BytesIO())
        self.frozen.append((file.getvalue(), [each.indices for each in report.people()]))

    def step(self):
        steps = [self.new_version, self.new_version, self.recrawl, self.link_and_freeze]
        steps += [self.decide, self.decide, self.decide_and_undo, self.undo, self.undo]
        steps += [self.delete, self.delete, self.prune]
        step = self.random.choice(steps) if self.finished_runs() else self.new_version
        print(step.__name__)
        step()
        self.check_runs(step)
        self.check_links()

    def check_runs(self, step):
        before, standing = self.figures, {each.id for each in self.standing()}
        self.figures = {}
        for run in self.finished_runs():
            for person in report_of(self.context, run).people():
                key = run.id, person.researcher_id
                is_latest = latest_result(self.context, run.roster_id, key[1])[0].id == run.id
                # Only a person's latest result follows the decisions that stand.
                decided = standing if is_latest or key not in before else before[key][0]
                self.figures[key] = decided, person.indices
                if key in before and before[key][0] == decided:
                    assert person.indices == before[key][1], (step.__name__, key)
                if not decided:
                    assert person.indices == self.undecided.setdefault(key, person.indices), key

    def check_links(self):
        for secret, who in self.links.items():
            link = appeals.find_link(self.context, secret)
            if link and (found := latest_result(self.context, link.roster_id, link.researcher_id)):
                (person,) = report_of(self.context, found[0], researcher_ids=[found[1]]).people()
                assert person.assessment.member.rank == who


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "2"))))
def test_runs_frozen_files_and_links_stay_true_through_any_history(bench, seed):
    history = History(bench, seed)
    for _ in range(STEPS):
        history.step()
    for decision in reversed(history.standing()):
        undo(bench.context, decision.id, SIGNED)
    history.check_runs(history.undo)
    for content, figures in history.frozen:
        report = frozen_report(
            FrozenFile("result.byline", partial(BytesIO, content)), "result.byline"
        )
        assert [person.indices for person in report.people()] == figures
