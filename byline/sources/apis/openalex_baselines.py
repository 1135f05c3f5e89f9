"""Read the replies of OpenAlex from which baselines are made: papers' counts, and histograms."""

from dataclasses import dataclass

from byline.sources import identifiers, replies
from byline.sources.apis.openalex import SERVICE
from byline.sources.apis.openalex_schema import Meta, OpenAlexWorkPage
from byline.sources.replies import Schema, Unsigned
from byline.units.reference_sets import OpenAlexCount

COUNT_FIELDS = "doi,publication_year,type,cited_by_count,primary_topic"


class HistogramGroup(Schema):
    key: str | int | None = None
    count: Unsigned = 0


class GroupPage(Schema):
    meta: Meta = Meta()
    group_by: list[HistogramGroup] | None = None
    message: str | None = None


@dataclass(frozen=True, slots=True)
class HistogramPage:
    papers_by_citations: dict[int, int]
    total: int
    """The number of works in the whole histogram."""
    next: str | None


def read_counts(body: bytes) -> dict[str, OpenAlexCount]:
    """Return each work's count by its DOI. Of two works with one DOI, the more cited is taken."""
    page: OpenAlexWorkPage = replies.decode_json(SERVICE, body, OpenAlexWorkPage)
    if page.results is None or len(page.results) < (page.meta.count or 0):
        raise replies.failure(SERVICE, body, page.message, not_found=False)
    found = {}
    for work in sorted(page.results, key=lambda work: work.cited_by_count or 0):
        subfield = work.primary_topic and work.primary_topic.subfield
        code = (subfield.id or "").rpartition("/")[2] if subfield else ""
        doi, year, count = identifiers.doi(work.doi), work.publication_year, work.cited_by_count
        if doi and year and work.type and code.isdecimal() and count is not None:
            alike = f"publication_year:{year},primary_topic.subfield.id:{code},type:{work.type}"
            found[doi] = OpenAlexCount(count, alike)
    return found


def read_histogram(body: bytes) -> HistogramPage:
    """Read a page of works that are grouped by their citation count."""
    page: GroupPage = replies.decode_json(SERVICE, body, GroupPage)
    if page.group_by is None or page.meta.count is None:
        raise replies.failure(SERVICE, body, page.message, not_found=False)
    groups = {int(str(g.key)): g.count for g in page.group_by if str(g.key).isdecimal() and g.count}
    return HistogramPage(groups, page.meta.count, page.meta.next_cursor if page.group_by else None)
