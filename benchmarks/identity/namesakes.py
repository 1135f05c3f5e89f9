"""How well are a name's papers split among the people who bear it?

B-cubed F1 on the test splits of sets by Wang, Tang, Cheng and Yu (ArnetMiner), Qian and colleagues,
and Han, Zha and Giles. The baseline joins on any shared co-author.
"""

from collections.abc import Sequence

from benchmarks.identity.labelled import b_cubed, blocks
from benchmarks.rig import Figure
from byline.identity.namesakes import cluster_mentions
from byline.names.comparing import family_key
from byline.names.parsing import Name


def by_shared_coauthor(teams: Sequence[Sequence[Name]]) -> list[int]:
    parents = list(range(len(teams)))

    def root(place: int) -> int:
        while parents[place] != place:
            parents[place] = place = parents[parents[place]]
        return place

    first_seen: dict[tuple[str, str], int] = {}
    for place, team in enumerate(teams):
        for name in team:
            other = first_seen.setdefault((name.given[:1].lower(), family_key(name)), place)
            parents[root(place)] = root(other)
    return list(map(root, range(len(teams))))


def measure():
    for label, name, target in (
        ("ArnetMiner", "arnetminer", "; target 0.85"),
        ("Qian", "qian", "; target 0.91"),
        ("Han", "han-dblp", ""),
    ):
        named = blocks(name, "test")
        ours = b_cubed([(block, cluster_mentions(block.mentions)) for block in named])[2]
        joined = [(b, by_shared_coauthor([m.coauthors for m in b.mentions])) for b in named]
        beside = f"{b_cubed(joined)[2]:.3f}{target}"
        yield Figure(label, f"{ours:.3f}", beside)
