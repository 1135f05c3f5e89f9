"""What do large inputs cost in content analysis?

Library calls on simulated text. Oversize inputs are cut short.
"""

from random import Random

from benchmarks.rig import Figure, costs, duration
from byline import topics
from byline.names.parsing import parse_name

PAPERS_EACH = 10


def text(number, words=80):
    drawn = Random(number).choices(range(400), k=words)
    return " ".join(f"s{number % 20}w{word}" + " of the" * (word % 3 == 0) for word in drawn)


def texts(count, words=80):
    return [text(number, words) for number in range(count)]


def papers(count):
    def team(number):
        near = Random(number).sample(range(8), 3)
        return tuple(f"p{number % 20}-{number // (20 * PAPERS_EACH) + one}" for one in near)

    return [topics.Paper(str(n), text(n), year=2025, people=team(n)) for n in range(count)]


def call_for_referees(count):
    written = papers(1000)
    keys = {person for paper in written for person in paper.people}
    pool = [topics.Referee(key, (parse_name("Ada Bruni"),)) for key in keys]
    return [topics.Submission(str(n), text(n)) for n in range(count)], pool, written


def cut(what, make, job):
    spent = costs.cost(make, job, seconds=30, megabytes=512)
    return Figure(what, f"{duration(spent.seconds)}, {spent.megabytes:.0f} MB")


def measure():
    topics.suggest_referees(*call_for_referees(1), year=2026)  # Loads the libraries.
    yield cut(
        "Keyphrases of 50 MB",
        lambda: text(0, 50_000) * 100,
        lambda given: topics.keyphrases("", given),
    )
    yield cut(
        "Keyphrases with 20,000 contexts",
        lambda: texts(20_000, 30),
        lambda given: topics.keyphrases("", text(0), cited=given),
    )
    yield cut(
        "A homepage of 5 MB",
        lambda: texts(100) * 60,
        topics.research_description,
    )
    yield cut(
        "20 topics in 100,000 titles",
        lambda: texts(100_000, 4),
        lambda given: topics.train_topics(given, 20),
    )
    for what, make, job, size in (
        ("20 topics in {} papers", texts, lambda given: topics.train_topics(given, 20), 300),
        ("An expert index of {} papers", papers, topics.ExpertIndex.build, 2000),
        (
            "Capped referees for {} submissions",
            call_for_referees,
            lambda given: topics.suggest_referees(*given, year=2026, most_each=20),
            50,
        ),
    ):
        yield costs.growth(what, make, job, size)
