"""Does a reviewer's score follow their own rating of their expertise?

58 researchers rated their expertise on 463 papers (Stelmakh, Wieting, Neubig and Shah). The loss is
the weighted share of pairs ordered wrongly; chance gives 0.5. No weight was chosen here, but query
expansion was kept because of this set.
"""

import numpy as np

from benchmarks.rig import Figure, data
from benchmarks.topics.encoder import encoder
from benchmarks.topics.intervals import interval
from byline.topics import Paper, rank_experts
from training.data import rows
from training.experts.tasks import pair_costs

DRAWS = 10


def measure():
    data("experts")
    embed = encoder()
    reviewers, peers = rows("experts/reviewer-match.reviewers"), {}
    for row in rows("experts/reviewer-match.peer-scores"):
        peers.setdefault(row["system"].lower(), {})[row["profile"]] = row["scores"]
    text_of = {
        row["id"]: Paper(row["id"], row["title"], row["abstract"]).text
        for row in rows("experts/reviewer-match.papers")
    }
    profiles = [
        {one["id"]: [text_of[paper] for paper in one["profiles"][draw]] for one in reviewers}
        for draw in range(DRAWS)
    ]

    def loss(score):
        totals = np.zeros((len(reviewers), 2))
        for draw in range(DRAWS):
            for at, one in enumerate(reviewers):
                scores = np.array([score(draw, one["id"], paper) for paper in one["ratings"]])
                totals[at] += pair_costs(scores, np.array(list(one["ratings"].values())))
        return interval(*totals.T, digits=3)

    def ours(embed):
        return loss(lambda n, who, p: dict(rank_experts(text_of[p], profiles[n], embed=embed))[who])

    def theirs(system):
        return loss(lambda draw, who, paper: peers[system][draw][who][paper])

    yield Figure("As installed", ours(None), f"TPMS: {theirs('tpms')}; target 0.27")
    yield Figure(
        "With embeddings", ours(embed), f"SPECTER + MFR: {theirs('specter_mfr')}; target 0.24"
    )
