"""Make more training cases from the labelled names, by thinning, replacing and mixing people."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.identity.labelled import Block
from byline.identity.namesakes.evidence import Mention
from byline.learning.hashing import hash32
from byline.names.comparable import comparable_name
from byline.names.parsing import Name

THINNED_COPIES, RECAST_COPIES, LISTS_PER_PERSON = 2, 2, 5
FOLDS = 4


def fold(name: str) -> int:
    """The cross-validation fold of a name."""
    return hash32(name) % FOLDS


def thinned(block: Block, rng: random.Random) -> Block:
    """The block as a poorer source would give it: fewer people and papers, fewer fields."""
    everyone = sorted(set(block.people))
    kept = set(rng.sample(everyone, rng.randint(min(2, len(everyone)), len(everyone))))
    share = min(rng.uniform(0.3, 1), 150 / len(block.people))
    initials, placeless = rng.random() < 0.2, rng.random() < 0.3
    pairs = [
        (_poorer(mention, initials=initials, placeless=placeless), person)
        for mention, person in zip(block.mentions, block.people, strict=True)
        if person in kept and rng.random() < share
    ]
    return Block(block.name, [m for m, _ in pairs], [person for _, person in pairs])


def _poorer(mention: Mention, *, initials: bool, placeless: bool) -> Mention:
    if initials:
        short = tuple(Name(name.given[:1].upper(), name.family) for name in mention.coauthors)
        mention = replace(mention, coauthors=short)
    return replace(mention, affiliations=(), abstract=None) if placeless else mention


def recast(block: Block, named: Sequence[Block], rng: random.Random) -> Block:
    """The block with each person replaced by another who wrote about as many papers."""
    name = block.mentions[0].name
    east_asian = comparable_name(name).east_asian
    pool = [
        papers
        for other in named
        if fold(other.name) == fold(block.name)
        and comparable_name(other.mentions[0].name).east_asian == east_asian
        for papers in _by_person(other).values()
    ]
    rng.shuffle(pool)
    mentions, people = [], []
    for person, own in _by_person(block).items():
        like = next((i for i, p in enumerate(pool) if len(own) / 2 <= len(p) <= 2 * len(own)), None)
        for mention in [] if like is None else pool.pop(like)[:100]:
            mentions.append(replace(mention, name=name))
            people.append(person)
    return Block(block.name, mentions, people)


def _by_person(block: Block) -> dict[str, list[Mention]]:
    papers = defaultdict(list)
    for mention, person in zip(block.mentions, block.people, strict=True):
        papers[person].append(mention)
    return papers


def name_blocks(named: Sequence[Block], rng: random.Random) -> Iterator[Block]:
    for block in named:
        yield block
        yield from (thinned(block, rng) for _ in range(THINNED_COPIES))
        yield from (recast(block, named, rng) for _ in range(RECAST_COPIES))


def mixed_lists(named: Sequence[Block], rng: random.Random) -> Iterator[Block]:
    """One person's papers, with a few of a namesake's or, under their name, of anyone's."""
    for block in named:
        for person in [p for p, n in Counter(block.people).items() if n > 5] * LISTS_PER_PERSON:
            source = block if rng.random() < 0.7 else rng.choice(named)
            own = [
                pair for pair in zip(block.mentions, block.people, strict=True) if pair[1] == person
            ]
            own = rng.sample(own, rng.randint(6, min(120, len(own))))
            others = [p for p in zip(source.mentions, source.people, strict=True) if p[1] != person]
            own += rng.sample(others, min(len(others), round(rng.uniform(0, 0.3) * len(own))))
            poorer = {"initials": rng.random() < 0.2, "placeless": rng.random() < 0.3}
            mentions = [_poorer(replace(m, name=own[0][0].name), **poorer) for m, _ in own]
            yield Block(block.name, mentions, [who for _, who in own])
