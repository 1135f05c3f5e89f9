"""Every index straight from its definition, on whole data, slowly: the check on the fast code."""

from fractions import Fraction
from itertools import accumulate
from math import log, sqrt
from statistics import mean, median, multimode

from byline.indices.rules import AgeRule, TieOrder


def h_of(scores):
    return sum(score >= k for k, score in enumerate(sorted(scores, reverse=True), 1))


def g_of(scores):
    sums = accumulate(sorted(scores, reverse=True))
    return max((k for k, total in enumerate(sums, 1) if total >= k * k), default=0)


def over(above, below):
    return Fraction(above) / below if below else None


def ranked_figures(pairs, ties=TieOrder.FEWEST_AUTHORS):
    """hm, gm and hI of (citations, authors) pairs."""
    sign = 1 if ties is TieOrder.FEWEST_AUTHORS else -1
    pairs = sorted(pairs, key=lambda pair: (-pair[0], sign * pair[1]))
    hm = gm = rank = total = 0
    for citations, authors in pairs:
        rank, total = rank + Fraction(1, authors), total + citations
        hm = rank if rank <= citations else hm
        gm = rank if rank * rank <= total else gm
    h = h_of(citations for citations, _ in pairs)
    return {"hm": hm, "gm": gm, "hI": over(h * h, sum(a for _, a in pairs[:h])) or 0}


SHARES = {
    "harmonic": lambda p, n: Fraction(1, p) / sum(Fraction(1, k) for k in range(1, n + 1)),
    "arithmetic": lambda p, n: Fraction(2 * (n + 1 - p), n * (n + 1)),
    "geometric": lambda p, n: Fraction(2 ** (n - p), 2**n - 1),
}


def plain_indices(papers, rules):
    first, last = rules.first_year or 0, rules.last_year or 9999
    papers = [p for p in papers if first <= p.year <= last and p.kind in (rules.kinds or [p.kind])]
    papers.sort(key=lambda p: (-p.citations.low, -p.year))
    c, a = [p.citations.low for p in papers], [p.authors.low for p in papers]
    inclusive = [rules.year - p.year + 1 for p in papers]
    ages = inclusive if rules.age is AgeRule.INCLUSIVE else [max(1, x - 1) for x in inclusive]
    rates, shares = list(map(Fraction, c, ages)), list(map(Fraction, c, a))
    inclusive_rates = list(map(Fraction, c, inclusive))
    n, total, years, h, g = len(c), sum(c), max(ages, default=None), h_of(c), g_of(c)
    hc, lacking = h_of(4 * r for r in rates), sum(max(0, h + 1 - x) for x in [*c, 0][: h + 1])
    recent = [sum(k for y, k in p.citations_by_year if y >= rules.year - 5) for p in papers]
    fwci = [p.fwci for p in papers if p.fwci is not None]
    percentiles = [
        p.percentile if p.citations.low and p.fwci != 0 else 0
        for p in papers
        if p.percentile is not None or not p.citations.low
    ] * any(p.percentile is not None for p in papers)
    found = {
        "papers": n,
        "citations": total,
        "years": years,
        "cites_per_year": over(total, years),
        "cites_per_paper": over(total, n),
        "cites_median": median(c) if c else None,
        "cites_mode": min(multimode(c), default=None),
        "cites_per_author": sum(shares),
        "cites_per_author_per_year": over(sum(shares), years),
        "papers_per_author": sum(Fraction(1, x) for x in a),
        "authors_per_paper": over(sum(a), n),
        "h": h,
        "hirsch_a": over(total, h * h),
        "m_quotient": over(h, years),
        "m_quotient_inclusive": over(h, max(inclusive, default=0)),
        "g": g,
        "g_padded": g_of(c + [0] * int(sqrt(total))),
        "e": sqrt(sum(c[:h]) - h * h),
        "h_coverage": over(100 * sum(c[:h]), total) or 0,
        "g_coverage": over(100 * sum(c[:g]), total) or 0,
        "hc": hc,
        "hc_inclusive": h_of(4 * r for r in inclusive_rates),
        "ac": over(total, hc * hc),
        "hI_norm": h_of(shares),
        "hI_annual": over(h_of(shares), years),
        "AWCR": sum(rates),
        "AW": sqrt(sum(rates)),
        "AWCRpA": sum(map(Fraction, rates, a)),
        "AR_inclusive": sqrt(sum(inclusive_rates[:h])),
        "hA": h_of(rates),
        **{f"acc{k}": sum(r >= k for r in rates) for k in (1, 2, 5, 10, 20)},
        "star_count": sum(r >= 10 for r in rates),
        **{f"i{k}": sum(x >= k for x in c) for k in (10, 100)},
        "delta_h": lacking if h < n else None,
        "delta_g": (g + 1) ** 2 - sum(c[: g + 1]) if g < n else None,
        "h_rational": h + 1 - Fraction(lacking, 2 * h + 1),
        "R": sqrt(sum(c[:h])),
        "A": over(sum(c[:h]), h),
        "h_median": median(c[:h]) if h else None,
        "citations_recent": sum(recent),
        "h_recent": h_of(recent),
        "i10_recent": sum(x >= 10 for x in recent),
        "g_frac": g_of(shares),
        "fwci": mean(fwci) if fwci else None,
        "top10": over(100 * sum(x >= 0.9 for x in percentiles), len(percentiles)),
        "top1": over(100 * sum(x >= 0.99 for x in percentiles), len(percentiles)),
        **ranked_figures(zip(c, a, strict=True), rules.ties),
    }
    for name, places in (("sole", ()), ("first", (1,)), ("first_last", (1, -1))):
        found[f"cites_{name}"] = sum(
            x
            for x, count, p in zip(c, a, papers, strict=True)
            if count == 1 or p.position in places or p.position - count - 1 in places
        )
    parts = ("citations", "h", "hm", "cites_sole", "cites_first", "cites_first_last")
    logs = [log(1 + found[key]) for key in parts]
    found["c_score"] = sum(x / most for x, most in zip(logs, rules.c_score_maxima, strict=True))
    for name, share in SHARES.items():
        credit = [share(p.position, p.authors.low) for p in papers]
        cited = [x * y for x, y in zip(c, credit, strict=True)]
        found |= {f"papers_{name}": sum(credit), f"cites_{name}": sum(cited)}
        found[f"h_{name}"] = h_of(cited)
    for name, field in (("no_own", "own_citations"), ("no_shared_author", "shared_citations")):
        left = [p.citations.low - getattr(p, field).low for p in papers]
        found |= {f"citations_{name}": sum(left), f"h_{name}": h_of(left)}
    return found
