"""Simulated Google Scholar profile pages, with the ids and classes that parsers look for."""

from collections.abc import Sequence
from dataclasses import dataclass

from interfaces.demo.records import LAST_YEAR, UNIVERSITY, SimulatedPaper, SimulatedResearcher
from interfaces.demo.server import NOT_FOUND, HttpReply, HttpRequest
from interfaces.demo.shared_state import SharedState

ROBOTS = """User-agent: *
Allow: /citations?user=
Disallow: /citations?
Disallow: /citations?*cstart=
Disallow: /citations?user=*@
Disallow: /citations?user=*%40
Disallow: /scholar
Disallow: /search
"""
_RECENT_YEARS = 5


@dataclass
class Scholar:
    state: SharedState

    def __call__(self, request: HttpRequest) -> HttpReply:
        query = request.query
        researcher = self.state.world.researcher_with(query.get("user", ""))
        start, size = query.get("cstart", "0"), query.get("pagesize", "20")
        if request.path != "/citations" or researcher is None or not (start + size).isdecimal():
            return NOT_FOUND
        return HttpReply.html(_profile(researcher, int(start), min(100, int(size))))


def h_and_i10(counts: Sequence[int]) -> tuple[int, int]:
    """Compute h and i10 without Byline's own code, so that each can check the other."""
    ranked = enumerate(sorted(counts, reverse=True), 1)
    return sum(count >= rank for rank, count in ranked), sum(count >= 10 for count in counts)


def _profile(researcher: SimulatedResearcher, start: int, size: int) -> str:
    papers = researcher.papers_by_citations()
    rows = [(paper, False) for paper in papers]
    if len(papers) > 4 and papers[4].scholar_citations:
        rows.insert(5, (papers[4], True))
    shown = rows[start : start + size]
    ended = " disabled" if start + size >= len(rows) else ""
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{researcher.name} - Simulated Scholar</title></head><body>
<p>This profile is simulated.</p>
<div id="gsc_prf_i"><div id="gsc_prf_in">{researcher.name}</div>
<div class="gsc_prf_il">{researcher.rank}, {UNIVERSITY}</div>
<div class="gsc_prf_il" id="gsc_prf_ivh">Verified email at simulated.example</div></div>
<table id="gsc_rsb_st"><thead><tr><th></th><th class="gsc_rsb_sth">All</th>
<th class="gsc_rsb_sth">Since {LAST_YEAR + 1 - _RECENT_YEARS}</th></tr></thead>
<tbody>{_metrics(papers)}</tbody></table>
<table id="gsc_a_t"><tbody id="gsc_a_b">{"".join(_row(researcher, *row) for row in shown)}
</tbody></table><span id="gsc_a_nn">Articles {start + 1}&ndash;{start + len(shown)}</span>
<button type="button" id="gsc_bpf_more"{ended}>Show more</button></body></html>"""


def _metrics(papers: Sequence[SimulatedPaper]) -> str:
    ever = [paper.scholar_citations for paper in papers]
    recent = [
        paper.scholar_citations * _RECENT_YEARS // max(_RECENT_YEARS, LAST_YEAR + 1 - paper.year)
        for paper in papers
    ]
    columns = [(sum(counts), *h_and_i10(counts)) for counts in (ever, recent)]
    return "".join(
        f'<tr><td class="gsc_rsb_sc1">{label}</td><td class="gsc_rsb_std">{total}</td>'
        f'<td class="gsc_rsb_std">{lately}</td></tr>'
        for label, total, lately in zip(
            ("Citations", "h-index", "i10-index"), *columns, strict=True
        )
    )


def _row(researcher: SimulatedResearcher, paper: SimulatedPaper, struck: bool) -> str:
    """Return one row of a profile. A `struck` row is a duplicate that the totals leave out."""
    user, key = researcher.scholar, f"{'dup' if struck else 'sim'}{paper.number:09d}"
    first, last = paper.pages
    return f"""
<tr class="gsc_a_tr"><td class="gsc_a_t"><a class="gsc_a_at"
 href="/citations?view_op=view_citation&amp;user={user}&amp;citation_for_view={user}:{key}"
>{paper.title}</a><div class="gs_gray">{paper.author_line(", ...")}</div>
<div class="gs_gray">{paper.venue} {paper.volume}, {first}-{last}<span
 class="gs_oph">, {paper.year}</span></div></td>
<td class="gsc_a_c"><a class="gsc_a_ac gs_ibl{" gsc_a_acm" if struck else ""}"
 href="/scholar?cites={paper.scholar_cluster}">{paper.scholar_citations or ""}</a></td>
<td class="gsc_a_y"><span class="gsc_a_h">{paper.year}</span></td></tr>"""
