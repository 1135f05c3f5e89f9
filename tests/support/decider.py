"""A short way for tests to make decisions on one member of a run."""

from application.decisions.decide import decide
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind


class Decider:
    def __init__(self, context, run, researcher_id, signature):
        self.context, self.run = context, run
        self.researcher_id, self.signature = researcher_id, signature

    def _decide(self, kind, **fields):
        request = DecisionRequest(DecisionKind(kind), **fields)
        return decide(self.context, self.run, self.researcher_id, request, self.signature)

    def confirm(self, paper):
        return self._decide("confirm", paper=paper)

    def reject(self, paper):
        return self._decide("reject", paper=paper)

    def add(self, listing):
        return self._decide("add", added=listing)

    def set_authors(self, paper, authors):
        return self._decide("count", paper=paper, authors=authors)

    def set_year(self, paper, year):
        return self._decide("year", paper=paper, year=year)

    def set_type(self, paper, kind):
        return self._decide("type", paper=paper, type=kind)

    def merge(self, papers):
        return self._decide("merge", paper=papers[0], more=tuple(papers[1:]))

    def split(self, paper, listings):
        return self._decide("split", paper=paper, listings=tuple(listings))

    def choose(self, profile):
        return self._decide("choose", profile=profile)

    def accept(self):
        return self._decide("accept")
