"""A small roster with a question of every topic, and markup wherever outside text can stand."""

from dataclasses import replace

from sqlalchemy import select

from byline.records import Candidate, Member, RankedCandidate
from byline.results.lists import ListFailure
from models.db.tables import lines
from models.rosters import runs
from tests.support.pipeline import listing, member
from tests.web.browsing import Client, parsed, text

MARKUP = "<script>x()</script>\"'><b class=outside>"
THRESHOLDS = b"sector,associate articles,associate citations,associate h\nall,1,100,2\n"

ADA = replace(member("Ada Bruni", openalex="A1"), department="Physics", field="Geo", staff_id="17")
CARLO = replace(member("Carlo Dalla", openalex="A2"), department="physics ", field="Geo")
EVA = replace(member(f"Éva Fodor {MARKUP}", openalex="A3"), department=MARKUP, field="Geo")
GUS = Member("Gus Holm", department="Biology")
STAFF = (ADA, CARLO, EVA, GUS)

TIDES = listing("Tidal heating of icy moons", 30, doi="10.5555/tides")
REEFS = listing("Coral reefs under warming seas", 20)
REEFS_AGAIN = listing(REEFS.title.upper(), 3, native_id="again")
STRAY = listing("Migration of barchan dunes", 10, "Ivo Jensen; Kim Lund")
CUT = listing("Glacier surges in Svalbard", 12, "Ada Bruni; Carlo Dalla; ...")
PRIVATE = listing("Salt marsh sediments and storm surges", 4321, "Carlo Dalla")
MARKED = listing(f"Peat fires {MARKUP}", 7, f"Éva Fodor; {MARKUP}; ...", venue=MARKUP)
PROFILES = tuple(
    RankedCandidate(
        Candidate("openalex", number, "Gus Holm", affiliations=(place,)), ("same name",)
    )
    for number, place in (("A5000000001", "Lund"), ("A5000000002", MARKUP))
)


class Scene:
    def __init__(self, bench, app, **method):
        """The roster is evaluated, unless the database has that run already."""
        self.bench, self.app = bench, app
        self.staff = Client(app).sign_in()
        bench.answers |= {
            ("openalex", "A1"): [TIDES, REEFS, REEFS_AGAIN, STRAY, CUT],
            ("openalex", "A2"): [TIDES, CUT, PRIVATE],
            ("openalex", "A3"): [MARKED],
            ("openalex", "gus holm | biology"): ListFailure("Two profiles fit.", options=PROFILES),
            ("openalex", "A5000000001"): [listing("Moss on basalt", 9, "Gus Holm")],
        }
        with bench.database.reading() as connection:
            bench.run = runs.by_id(connection, 1)
        if bench.run is None:
            bench.evaluate(*STAFF, **method)

    @property
    def run(self):
        return f"/runs/{self.bench.run.id}"

    def number(self, who):
        with self.bench.database.reading() as connection:
            return connection.scalar(select(lines.c.researcher_id).where(lines.c.name == who.name))

    def person(self, who):
        return f"{self.run}/people/{self.number(who)}"

    def key(self, who, paper):
        items = self.bench.people()[who.name].items
        return next(item.work_key for item in items if item.title == paper.title)

    def shown(self, who, key):
        return text(self.staff.page(self.person(who)), f"[data-figure={key}]")

    def link(self, who, days=30):
        return text(parsed(self.staff.submit(f"{self.person(who)}/links", days=days)), ".secret")

    def researcher(self, who):
        client = Client(self.app)
        client.page(self.link(who))
        return client

    def token(self, **fields):
        made = self.staff.submit("/account/tokens", label="test", **fields)
        return {"Authorization": f"Bearer {text(parsed(made), '.secret')}"}
