"""The figures that Byline should give, computed the plain way, and checks against them."""

from fractions import Fraction


def true_indices(papers):
    """The default indices of (citations, authors) pairs, computed the plain way."""
    ranked = sorted(papers, key=lambda paper: (-paper[0], paper[1]))
    counts = [citations for citations, _ in ranked]
    hm = rank = Fraction(0)
    for citations, authors in ranked:
        rank += Fraction(1, authors)
        hm = rank if rank <= citations else hm
    shares = sorted((Fraction(citations, authors) for citations, authors in ranked), reverse=True)
    return {
        "papers": len(ranked),
        "citations": sum(counts),
        "h": sum(count >= place for place, count in enumerate(counts, 1)),
        "i10": sum(count >= 10 for count in counts),
        "g": max(g for g in range(len(counts) + 1) if sum(counts[:g]) >= g * g),
        "hm": float(hm),
        "hI_norm": sum(share >= place for place, share in enumerate(shares, 1)),
    }


def judge(people, world):
    """Fails on any range that misses the truth. Gives the names of those with an open range."""
    open_ranges = set()
    for researcher in world.researchers:
        shown = people[researcher.name]["indices"]
        for key, truth in true_indices(world.truth(researcher)).items():
            low, high = shown[key]["low"], shown[key]["high"]
            holds = low - 1e-9 <= truth and (high is None or truth <= high + 1e-9)
            assert holds, (researcher.name, key, truth, shown[key])
            if low != high:
                open_ranges.add(researcher.name)
    return open_ranges


def figures(people):
    return {name: person["indices"] for name, person in people.items()}
