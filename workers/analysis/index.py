"""The last stage of an analysis: sum up the departments and build the expert index."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from byline import __version__, topics
from byline.errors import BylineError, Extra
from models.analysis import analyses, papers, people
from models.analysis.analyses import StoredAnalysis
from models.analysis.papers import library_papers
from models.analysis.values import AnalysedUnit, Overview
from models.db.serialization import hashed
from workers.analysis import expert_index
from workers.analysis.expert_index import embed_with_cache
from workers.analysis.steps import batch_inputs
from workers.analysis.summaries import units_of
from workers.batch import TaskBatch
from workers.context import Context


@dataclass(frozen=True, slots=True)
class _BuiltIndex:
    overview: Overview
    units: list[AnalysedUnit]
    experts: "topics.ExpertIndex | None"


def build_index(batch: TaskBatch) -> None:
    context = batch.context
    with context.database.snapshot() as connection:
        analysis, _ = batch_inputs(connection, batch)
        roster_id = analysis.roster_id
        digest = _input_digest(connection, analysis)
        checksum = people.analysed_checksum(connection, roster_id)
        kept = _reusable_overview(context, analysis, digest)
        found = kept or _build(context, connection, analysis, digest)
    if isinstance(found, Overview):
        same = replace(found, source_run=analysis.options.source_run, checksum=checksum)
        with batch.finishing(changes_works=False) as connection:
            analyses.store_overview(connection, roster_id, same)
    else:
        _store(batch, roster_id, found, replace(found.overview, checksum=checksum))
    expert_index.delete_unused_indexes(context)


def _input_digest(connection: Connection, analysis: StoredAnalysis) -> int:
    """Return a digest of the inputs. A profile's digest covers the person and all their papers."""
    profiles = people.profile_digests(connection, analysis.roster_id)
    installed = __version__, Extra.TOPICS.installed
    return hashed(analysis.roster_id, profiles, analysis.no_model_because, *installed)


def _reusable_overview(context: Context, analysis: StoredAnalysis, digest: int) -> Overview | None:
    earlier = analysis.overview
    if not earlier or (earlier.digest, earlier.embedding) != (digest, analysis.options.embedding):
        return None
    try:
        if analysis.index_digest is not None:
            expert_index.open_index(context, analysis.index_digest)
    except BylineError:
        return None
    return earlier


def _build(
    context: Context, connection: Connection, analysis: StoredAnalysis, digest: int
) -> _BuiltIndex:
    roster_id, embedding = analysis.roster_id, analysis.options.embedding
    saved = analyses.model(connection, roster_id) if Extra.TOPICS.installed else None
    model = topics.TopicModel.from_bytes(saved) if saved else None
    named, work_ids = people.by_id(connection, roster_id), people.work_ids(connection, roster_id)
    units = list(units_of(connection, roster_id, named, model.topics if model else ()))
    found = list(library_papers(connection, roster_id, work_ids, named))
    embedded = not (
        embedding and papers.needing_topics(connection, roster_id, analysis.models_digest)
    )
    overview = Overview(
        source_run=analysis.options.source_run,
        digest=digest,
        people=len(named),
        papers=len(found),
        with_abstracts=sum(paper.has_abstract for paper in found),
        with_contexts=units[0].with_contexts,
        topics=len(units[0].topics),
        trained_on=analysis.trained_on or 0,
        notes=tuple(_notes(analysis, len(work_ids) - len(found), embedded)),
        embedding=embedding if embedded else None,
    )
    if not Extra.TOPICS.installed:
        return _BuiltIndex(overview, units, None)
    embed = partial(embed_with_cache, context, overview.embedding) if overview.embedding else None
    return _BuiltIndex(overview, units, topics.ExpertIndex.build(found, model, embed=embed))


def _notes(analysis: StoredAnalysis, unread: int, embedded: bool) -> Iterator[str]:
    if analysis.no_model_because:
        yield f"There are no topics. {analysis.no_model_because}"
    if unread:
        yield f"Papers that could not be read, and are left out: {unread:,}."
    if not embedded:
        yield (
            "Sentence embeddings are not used, since a worker could not make them. Its log says "
            "why. Each worker needs the 'embeddings' extra, and the same BYLINE_EMBEDDING_MODEL."
        )


def _store(batch: TaskBatch, roster_id: int, found: _BuiltIndex, overview: Overview) -> None:
    """Store the results. The index is written to a file first, which this machine then keeps."""
    digest = hashed(overview.digest, overview.embedding)
    with (
        expert_index.writing_index(batch.context, digest)
        if found.experts
        else nullcontext() as draft
    ):
        if found.experts and draft:
            found.experts.save(draft)
        with batch.finishing(changes_works=False) as connection:
            analyses.store_overview(connection, roster_id, overview)
            analyses.store_units(connection, roster_id, found.units)
            analyses.store_index(connection, roster_id, digest, draft)
