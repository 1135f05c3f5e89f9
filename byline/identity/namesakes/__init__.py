"""Tell apart the people who publish under one name."""

from collections.abc import Sequence

from byline.identity.namesakes import model
from byline.identity.namesakes.cluster import join_certain_groups, merge_likeliest
from byline.identity.namesakes.evidence import Mention, evidence_of
from byline.identity.namesakes.model import ModelPurpose, NamesakeModel
from byline.identity.namesakes.outliers import doubtful

__all__ = ["Mention", "cluster_mentions", "doubtful"]

LEAST_CHANCE = 0.5


def cluster_mentions(
    mentions: Sequence[Mention],
    *,
    network: NamesakeModel | None = None,
    least: float = LEAST_CHANCE,
) -> list[int]:
    """Label each mention with a number for its person. The input's order makes no difference."""
    if not mentions:
        return []
    distinct = sorted(set(mentions), key=lambda mention: mention.order)
    groups = join_certain_groups(evidence_of(distinct))
    chance = (network or model.shipped_model(ModelPurpose.NAME)).pair_scorer(
        model.name_features(groups)
    )
    people = merge_likeliest(groups, lambda a, b: chance(model.pair_features(a, b)), least)
    people.sort(key=lambda person: (-len(person.members), min(person.members)))
    labels = {distinct[m]: label for label, person in enumerate(people) for m in person.members}
    return [labels[mention] for mention in mentions]
