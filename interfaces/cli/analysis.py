"""The commands that analyse a roster's papers and ask questions of the analysis."""

import gc
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from application.analysis import NetworkKind
from byline.errors import BylineError
from interfaces.cli.options import Force, InRun, Json, WhichRun, with_groups

if TYPE_CHECKING:
    from application.analysis.finished import Analysis

commands = typer.Typer()

_COUNTS = ("people", "papers", "with_abstracts", "with_contexts", "topics", "trained_on")

Top = Annotated[int, Option(min=1, max=1000, metavar="N", help="How many to give.")]
Paper = Annotated[
    str | None, Option(metavar="KEY", help="A paper's key, DOI or words of its title.")
]
Department = Annotated[str | None, Option(metavar="NAME", help="One department of the roster.")]


@dataclass(frozen=True)
class QueryOptions:
    """The options that every question to an analysis takes."""

    run: InRun = None
    json: Json = False

    def open(self) -> "Analysis":
        from application.analysis.finished import open_analysis
        from application.runs import find_run
        from workers.context import Context

        context = Context.open()
        return open_analysis(context, find_run(context, self.run))

    def answer(self, analysis: "Analysis", data: object, lines: Iterable[str]) -> None:
        import msgspec

        from interfaces.cli.console import say, show, show_bytes

        if self.json:
            frame = {"run": analysis.run.id, "notices": analysis.notices}
            show_bytes([msgspec.json.encode(frame | msgspec.to_builtins(data)), b"\n"])
        else:
            show(lines)
        for notice in analysis.notices:
            say(notice)
        # Skip the garbage collection at exit, which takes a tenth of a second with NumPy loaded.
        analysis.close()
        gc.freeze()


@dataclass(frozen=True)
class Subject:
    """What a question is about. The default is the whole roster."""

    person: Annotated[
        str | None, Option("--person", metavar="PERSON", help="A name, staff id or identifier.")
    ] = None
    paper: Paper = None
    department: Department = None

    def __post_init__(self) -> None:
        if sum(one is not None for one in (self.person, self.paper, self.department)) > 1:
            raise BylineError("Give only one of --person, --paper and --department.")


@commands.command()
@with_groups
def analyse(
    which: WhichRun,
    topics: Annotated[
        int | None, Option(metavar="N", help="How many to find, from now on; 0 is automatic.")
    ] = None,
    embeddings: Annotated[
        bool | None,
        Option(
            "--embeddings/--no-embeddings",
            help="Use sentence embeddings for experts and referees, from now on.",
        ),
    ] = None,
    contexts: Annotated[
        bool, Option("--contexts", help="Ask Semantic Scholar for citation contexts.")
    ] = False,
    retrain: Annotated[
        bool, Option("--retrain", help="Find new topics instead of reusing the old ones.")
    ] = False,
    json: Json = False,
) -> None:
    """Find a run's keyphrases and topics, and index it for experts, referees and search."""
    from application.analysis import start
    from application.analysis.finished import open_analysis
    from application.runs import count_members, find_run
    from interfaces.cli.console import say
    from interfaces.cli.output import run_to_the_end
    from interfaces.reports.terminal.analysis import overview_line
    from workers.context import Context

    context = Context.open()
    source = find_run(context, which.name)
    job = start.start_analysis(
        context, source, count=topics, contexts=contexts, retrain=retrain, embeddings=embeddings
    )
    job = run_to_the_end(context, job, count_members(context, source))
    start.check_outcome(context, job)
    analysis = open_analysis(context, source)
    counts = {name: getattr(analysis.overview, name) for name in _COUNTS}
    counts["embeddings"] = (model := analysis.overview.embedding) and model.model
    QueryOptions(json=json).answer(
        analysis, {"analysis": counts}, [overview_line(analysis.overview)]
    )
    if job.parked_because:
        say(f"{job.parked_because} The same command carries on later.")


@commands.command()
@with_groups
def keyphrases(subject: Subject, query: QueryOptions, top: Top = 20) -> None:
    """The keyphrases of the roster, a department, a person or a paper."""
    from application.analysis import questions
    from interfaces.reports.terminal import analysis as terminal

    analysis = query.open()
    if subject.paper is not None:
        summary = questions.about_papers(analysis, [analysis.paper(subject.paper)])[0].paper
        data = {
            "paper": summary,
            "keyphrases": [{"text": text, "papers": 1} for text in summary.keyphrases[:top]],
        }
        query.answer(analysis, data, [terminal.paper(summary), "", *summary.keyphrases[:top]])
    elif subject.person is not None:
        (about,) = questions.about_people(analysis, [analysis.person(subject.person)])
        found = about.keyphrases[:top]
        lines = terminal.phrases(terminal.person(about.person), found)
        query.answer(analysis, {"person": about.person, "keyphrases": found}, lines)
    else:
        unit = analysis.unit(subject.department)
        found = unit.keyphrases[:top]
        lines = terminal.phrases(unit.name or analysis.title, found)
        query.answer(analysis, {"department": unit.name or None, "keyphrases": found}, lines)


@commands.command()
@with_groups
def topics(
    subject: Subject,
    query: QueryOptions,
    rename: Annotated[
        tuple[int, str] | None,
        Option(metavar="N NAME", help="Give topic N a name. An empty one restores its label."),
    ] = None,
) -> None:
    """The topics of the roster or a department, with trends; or of a person or a paper."""
    from application.analysis import questions
    from interfaces.reports.terminal import analysis as terminal

    analysis = query.open()
    if rename:
        from application.analysis.topic_names import rename_topic

        rename_topic(analysis, *rename)
    if subject.paper is not None:
        (work,) = questions.about_papers(analysis, [analysis.paper(subject.paper)])
        query.answer(analysis, work, terminal.shares(terminal.paper(work.paper), work.topics))
    elif subject.person is not None:
        (about,) = questions.about_people(analysis, [analysis.person(subject.person)])
        lines = terminal.shares(terminal.person(about.person), about.topics)
        query.answer(analysis, {"person": about.person, "topics": about.topics}, lines)
    else:
        unit = analysis.unit(subject.department)
        data = {"department": unit.name or None, "years": unit.years, "topics": unit.topics}
        query.answer(analysis, data, terminal.topics(unit.name or analysis.title, unit))


@commands.command()
@with_groups
def experts(
    query: QueryOptions,
    words: Annotated[
        list[str] | None, Argument(metavar="[WORDS...]", help="A topic, or a title and abstract.")
    ] = None,
    paper: Paper = None,
    like: Annotated[
        str | None, Option(metavar="PERSON", help="Find people whose work is like this person's.")
    ] = None,
    top: Top = 10,
) -> None:
    """Who knows a topic or a paper's subject, or is like a person, with the papers that show it."""
    from application.analysis import questions
    from interfaces.reports.terminal import analysis as terminal

    if sum(map(bool, (words, paper, like))) != 1:
        raise BylineError("Give one of these: some words, --paper or --like.")
    analysis = query.open()
    if paper:
        found = questions.experts_on_paper(analysis, analysis.paper(paper), top)
    elif like:
        found = questions.similar_people(analysis, analysis.person(like), top)
    else:
        found = questions.experts_on_topic(analysis, " ".join(words or ()), top)
    query.answer(analysis, found, terminal.experts(found))


@commands.command()
@with_groups
def referees(
    submissions: Annotated[
        Path,
        Argument(
            metavar="SUBMISSIONS", help="CSV or xlsx: title, abstract, authors, institutions."
        ),
    ],
    query: QueryOptions,
    top: Top = 5,
    years: Annotated[
        int, Option(min=0, max=100, metavar="N", help="For how long a joint paper is a conflict.")
    ] = 5,
    most_each: Annotated[
        int | None, Option(min=1, metavar="N", help="The most submissions for one referee.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write a CSV table.")] = None,
    force: Force = False,
) -> None:
    """Suggest referees for each submission, and show who is left out for a conflict."""
    from application.analysis.referees import suggest_referees
    from interfaces.cli.inputs import read_file
    from interfaces.reports.files.analysis_files import as_csv
    from interfaces.reports.files.safe_writing import check_replaceable, replacing
    from interfaces.reports.terminal import analysis as terminal

    if out:
        check_replaceable(out.expanduser(), force=force)
    data, analysis = read_file(submissions), query.open()
    found = suggest_referees(analysis, data, submissions.name, top, years, most_each=most_each)
    if out:
        with replacing(out, force=force) as draft:
            draft.write_bytes(as_csv(found))
    query.answer(analysis, found, terminal.panels(found))


@commands.command()
@with_groups
def network(
    query: QueryOptions,
    links: Annotated[
        NetworkKind,
        Option(help="Joint papers, citations among people, or citations among papers."),
    ] = NetworkKind.COAUTHORS,
    department: Department = None,
    svg: Annotated[Path | None, Option(metavar="FILE", help="Write a picture.")] = None,
    graphml: Annotated[Path | None, Option(metavar="FILE", help="Write GraphML.")] = None,
    force: Force = False,
) -> None:
    """The co-authorship or citation network, and its communities."""
    from application.analysis.networks import build_network
    from interfaces.reports.files import analysis_files
    from interfaces.reports.files.safe_writing import check_replaceable, replacing
    from interfaces.reports.html.network_picture import MOST_NODES
    from interfaces.reports.terminal import analysis as terminal

    for path in filter(None, (svg, graphml)):
        check_replaceable(path.expanduser(), force=force)
    analysis = query.open()
    found = build_network(analysis, links, department, MOST_NODES if svg else None)
    for target, make in ((svg, analysis_files.as_svg), (graphml, analysis_files.as_graphml)):
        if target:
            with replacing(target, force=force) as draft:
                draft.write_bytes(make(found))
    query.answer(analysis, analysis_files.as_data(found), terminal.network(found))


@commands.command()
@with_groups
def search(
    words: Annotated[
        list[str], Argument(metavar="WORDS...", help="All must occur or start a word.")
    ],
    query: QueryOptions,
    department: Department = None,
    top: Top = 10,
    page: Annotated[int, Option(min=1, metavar="N", help="Which page of results to give.")] = 1,
) -> None:
    """Search the people, and the titles and abstracts of their papers."""
    from application.analysis import questions
    from interfaces.reports.terminal import analysis as terminal

    analysis = query.open()
    found = questions.search(analysis, " ".join(words), top, department, page)
    query.answer(analysis, found, terminal.hits(found))
