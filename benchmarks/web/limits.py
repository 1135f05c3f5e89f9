"""Is each limit of the web interface refused quickly, and does its work grow with the job?

Requests go to the application in the same process, on SQLite, so CPU time and memory include the
client's. The people are simulated, with 100 papers each.
"""

from application import accounts
from application.appeals import LONGEST_LINK_DAYS, MOST_APPEALS_PER_PERSON
from application.decisions.wording import MOST_AUTHORS
from application.results import MAX_PEOPLE_PER_REQUEST
from benchmarks.rig import costs
from benchmarks.web.desk import answered, clerk
from interfaces.web.decision_form import LONGEST_REASON
from interfaces.web.dependencies import MOST_FILES
from interfaces.web.middleware import LARGEST_FORM, LARGEST_UPLOAD
from tests.web.browsing import parsed

PERSON = "/runs/1/people/1"
MB = 2**20


def warmed(people=0):
    """The page of a refusal has been shown once, as on a server that has been up a while."""
    client = clerk(people)
    client.get("/nothing")
    return client


def refused(limit, address, people=0, **fields):
    return costs.refusal(
        limit, lambda: warmed(people), lambda c: answered(c.submit(address, **fields))
    )


def oversized(client):
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    headers["Content-Length"] = str(LARGEST_UPLOAD + 1)
    answered(client.post("/queue", content=iter([b"--b"]), headers=headers))


def guessed(times, name, address):
    """The attempts before are made with a cheap hash. A refusal computes none."""

    def make():
        accounts._SCRYPT_COST = (2, 1, 1)
        database = clerk().context.database
        for n in range(times):
            accounts.sign_in(database, name(n), "wrong", address(n))
        return database

    return make, lambda database: accounts.sign_in(database, name(times), "wrong", address(times))


def appealed():
    client = warmed(2)
    client.get(parsed(client.submit(f"{PERSON}/links", days=1)).css(".secret::text").get())
    form = {"csrf": client.token("/my"), "kind": "choose", "profile": "A5000000001"}
    for n in range(MOST_APPEALS_PER_PERSON):
        client.post("/my/corrections", data=form | {"why": n}, follow_redirects=False)
    return lambda: answered(client.post("/my/corrections", data=form | {"why": "One more"}))


def roster(size):
    rows = (f"{n},Researcher Number{n},University {n % 90},A5{n:09}\n" for n in range(size))
    return clerk(), f"id,name,affiliation,openalex\n{''.join(rows)}".encode()


def upload_and_start(given):
    client, table = given
    preview = answered(client.submit("/queue", files={"roster": ("roster.csv", table)}))
    answered(client.submit(preview.url.path, name="Simulated"))


def freeze(client):
    answered(client.get(client.page("/runs/2/freeze").css("a.button::attr(href)").get()))


def refusals():
    def same(_):
        return "one"

    yield costs.refusal(f"An upload of over {LARGEST_UPLOAD // MB} MB", warmed, oversized)
    files = [("files", (f"{n}.bib", b"")) for n in range(MOST_FILES + 1)]
    yield refused(f"An upload of over {MOST_FILES:,} files", "/queue", files=files)
    yield refused(f"A form of over {LARGEST_FORM // MB} MB", "/sign-in", name="x" * LARGEST_FORM)
    few = accounts.MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS
    for times, whose, name, address in (
        (few, "for a name from one address", same, same),
        (accounts.MOST_ATTEMPTS_ON_ONE_NAME, "for a name", same, str),
        (accounts.MOST_ATTEMPTS_FROM_ONE_ADDRESS, "from one address", str, same),
    ):
        yield costs.refusal(f"Over {times} wrong passwords {whose}", *guessed(times, name, address))
    long = "x" * (accounts.LONGEST_PASSWORD + 1)
    limit = f"A password of over {accounts.LONGEST_PASSWORD:,} characters"
    yield refused(limit, "/account/password", password=long)
    days = LONGEST_LINK_DAYS
    yield refused(f"A link for over {days} days", f"{PERSON}/links", 2, days=days + 1)
    yield costs.refusal(
        f"Over {MOST_APPEALS_PER_PERSON} appeals by a person", appealed, lambda job: job()
    )
    for limit, fields in {
        f"A reason of over {LONGEST_REASON:,} characters": {"why": "x" * (LONGEST_REASON + 1)},
        f"A paper of over {MOST_AUTHORS:,} authors": {"why": "x", "authors": MOST_AUTHORS + 1},
    }.items():
        yield refused(limit, f"{PERSON}/corrections", 2, kind="count", **fields)
    for limit, people, address in (
        (
            f"Freezing over {MAX_PEOPLE_PER_REQUEST:,} people on a page",
            MAX_PEOPLE_PER_REQUEST + 200,
            "/runs/2/freeze",
        ),
        ("Over 500 items in a reply of the API", 0, "/api/runs?limit=501"),
    ):
        yield costs.refusal(
            limit, lambda n=people: warmed(n), lambda c, a=address: answered(c.get(a))
        )


def measure():
    yield from refusals()
    yield costs.growth("Upload, preview and start {} people", roster, upload_and_start, 500)
    yield costs.growth("Freeze and download {} people", clerk, freeze, 20)
    yield costs.growth(
        "Compare two runs of {} people", clerk, lambda c: c.page("/runs/2/compare", old=1), 20
    )
