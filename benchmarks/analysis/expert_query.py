"""How long does an expert query take over 600 people copied to 60,000?

The index of 600 simulated people is repeated 100 times. It has a nation's 1.5 million papers, but
only the vocabulary of IEEE VIS. Times are medians by the clock, without embeddings and with the
index in the file cache; the target is 1 s.
"""

from dataclasses import replace
from shutil import rmtree
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np

from benchmarks.analysis import nation, vis, waits
from benchmarks.rig import Figure, duration
from byline.results.keys import key_of
from byline.topics import ExpertIndex, train_topics
from byline.topics.arrays import SparseRows, Strings
from models.analysis import analyses, full_text, people
from models.analysis.values import Overview, PaperContent, PaperSummary, SubjectProfile
from models.db.serialization import pack
from models.rosters import runs
from tests.support.commands import Office
from workers.analysis import expert_index

PEOPLE, COPIES = 60_000, 100
TIMES, SUBMISSIONS = 5, 10


def measure():
    papers = vis.corpus()
    real, asked = vis.library_papers(papers), papers[:: len(papers) // TIMES][:TIMES]
    with TemporaryDirectory() as folder, Office(folder) as office:
        bench = vis.evaluated(office.folder / "home", papers[::8], each=nation.PAPERS_EACH)
        run = _store(bench, real)
        assert len(office.json("experts", "volume rendering")["experts"]) == 10
        texts = [paper.text for paper in vis.library_papers(asked)]
        for what, questions in {
            "a title and abstract": [[text] for text in texts],
            "`--like`": [["--like", f"s{1 + 99 * n}"] for n in range(TIMES)],
        }.items():
            seconds = waits.command(office, *(["experts", *each] for each in questions))
            yield Figure(f"`experts`, {what}", duration(seconds))
        wait_for = waits.pages(bench.context, run.id)
        yield Figure("The page", duration(wait_for(*(f"/experts?q={quote(t)}" for t in texts))))
        file = vis.write_submissions(office.folder / "submissions.csv", papers[-SUBMISSIONS:])
        seconds = waits.command(office, ["referees", file])
        yield Figure(f"`referees`, {SUBMISSIONS} submissions", duration(seconds))
        (copy,) = (office.folder / "home" / "indexes").iterdir()
        size = f"{copy.stat().st_size / 1e9:.1f} GB"
        rmtree(copy.parent)
        seconds = waits.command(office, ["experts", "volume rendering"])
        yield Figure(f"A machine's first query, which copies {size}", duration(seconds))


def _store(bench, real):
    """Everyone's result is that of one of the bench's few members."""
    with bench.database.writing() as connection:
        few = runs.researcher_ids(connection, bench.run.id)
        results = list(people.result_ids(connection, bench.run.id, few).values())
        run, named = nation.enrol(connection, PEOPLE, results)
        roster = run.roster_id
        people.store_profiles(connection, roster, dict.fromkeys(named, (0, SubjectProfile(100))))
        texts = {n: full_text.searchable(f"{m.name} {m.staff_id}", "") for n, m in named.items()}
        full_text.store(connection, roster, full_text.SearchKind.PERSON, texts)
        graph = _repeated(_block(real), sorted(map(str, named)))
        _store_papers(connection, roster, graph)
        size, checksum = len(graph.ids), people.analysed_checksum(connection, roster)
        overview = Overview(run.id, 1, PEOPLE, size, size, 0, 0, 0, checksum=checksum)
        analyses.store_overview(connection, roster, overview)
        with expert_index.writing_index(bench.context, 1) as draft:
            ExpertIndex(graph).save(draft)
            analyses.store_index(connection, roster, 1, draft)
    bench.database.flush()
    return run


def _block(real):
    """The graph of one copy's people, each of whom writes on one stretch of the corpus."""
    size = PEOPLE // COPIES
    count = nation.papers_of(size)
    papers = [
        replace(
            real[n * len(real) // count],
            id=key_of(n),
            people=tuple(
                str((n * size // count + other) % size) for other in range(nation.AUTHORS_A_PAPER)
            ),
            cites=tuple(key_of(n * step % count) for step in (3, 7, 11, 13, 17)),
        )
        for n in range(count)
    ]
    model = train_topics((paper.text for paper in real[::4]), 100, sweeps=10)
    return ExpertIndex.build(papers, model).graph


def _repeated(graph, keys):
    papers, copies = len(graph.ids), np.arange(COPIES, dtype=np.int32)

    def stacked(rows, shift=0):
        columns = (shift * copies[:, None] + rows.columns).ravel()
        return SparseRows.of(np.tile(rows.lengths, COPIES), columns, np.tile(rows.values, COPIES))

    users = (graph.users.columns[:, None] + len(graph.people) * copies).ravel()
    return replace(
        graph,
        people=Strings.of(keys),
        ids=Strings.of(map(key_of, range(papers * COPIES))),
        titles=Strings.of(list(graph.titles) * COPIES),
        wrote=stacked(graph.wrote, papers),
        cites=stacked(graph.cites, papers),
        topics=stacked(graph.topics),
        terms=stacked(graph.terms),
        users=SparseRows.of(
            graph.users.lengths * COPIES, users, np.repeat(graph.users.values, COPIES)
        ),
        vectors=np.tile(graph.vectors, (COPIES, 1)),
        places=np.tile(graph.places, (COPIES, 1)),
    )


def _store_papers(connection, roster, graph):
    """Without abstracts, which no query reads."""
    content = pack(PaperContent(None, nation.AUTHORS_A_PAPER))
    cards = map(pack, map(PaperSummary, graph.ids, graph.titles))
    connection.connection.driver_connection.executemany(
        "INSERT INTO analysed_papers (roster_id, work_id, digest, card, content) "
        "VALUES (?, ?, 0, ?, ?)",
        ((roster, number, card, content) for number, card in enumerate(cards)),
    )
