"""What a department works on, and who can review it. Each part loads on first use.

    papers = [Paper("w1", "A title", "Its abstract", 2024, people=("ada", "carlo")), ...]
    phrases = [keyphrases(paper.title, paper.abstract) for paper in papers]
    pooled_keyphrases(phrases)                      # of a person or a department
    model = train_topics(paper.text for paper in papers)
    topic_profiles(model, papers)                   # mixtures by paper, person and year
    index = ExpertIndex.build(papers, model)        # .search, .for_paper, .similar_to, .save
    suggest_referees(submissions, referees, papers, year=2026, index=index)
    network = coauthor_network(papers)              # then layout(network), to_graphml(network)

Keyphrases need no extra. Take the other names from here, inside the function that uses them:
without the `topics` extra, that raises a BylineError which says how to install it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from byline.errors import Extra

if TYPE_CHECKING:
    from byline.topics.embeddings import Embedder
    from byline.topics.experts.index import Expert, ExpertIndex, Support, rank_experts
    from byline.topics.lda.description import research_description
    from byline.topics.lda.model import (
        Topic,
        TopicModel,
        TopicProfiles,
        YearTopics,
        main_topics,
        topic_profiles,
    )
    from byline.topics.lda.training import default_topic_count, train_topics
    from byline.topics.networks.build import (
        citation_network,
        citing_people_network,
        coauthor_network,
        to_graphml,
    )
    from byline.topics.networks.network import Link, Network, Node
    from byline.topics.networks.positions import layout
    from byline.topics.networks.unlisted import unlisted_authors
    from byline.topics.paper import Paper
    from byline.topics.phrases.extract import cite_text_rank, keyphrases
    from byline.topics.phrases.pooled import Keyphrase, pooled_keyphrases
    from byline.topics.referees.submissions_file import SubmissionFile, read_submissions
    from byline.topics.referees.suggest import suggest_referees
    from byline.topics.referees.values import (
        Conflict,
        ConflictKind,
        Referee,
        Submission,
        Suggestion,
        Suggestions,
    )

__all__ = [
    "Conflict",
    "ConflictKind",
    "Embedder",
    "Expert",
    "ExpertIndex",
    "Keyphrase",
    "Link",
    "Network",
    "Node",
    "Paper",
    "Referee",
    "Submission",
    "SubmissionFile",
    "Suggestion",
    "Suggestions",
    "Support",
    "Topic",
    "TopicModel",
    "TopicProfiles",
    "YearTopics",
    "citation_network",
    "cite_text_rank",
    "citing_people_network",
    "coauthor_network",
    "default_topic_count",
    "keyphrases",
    "layout",
    "main_topics",
    "pooled_keyphrases",
    "rank_experts",
    "read_submissions",
    "research_description",
    "suggest_referees",
    "to_graphml",
    "topic_profiles",
    "train_topics",
    "unlisted_authors",
]

_NAMES_IN = {
    "embeddings": "Embedder",
    "experts.index": "Expert ExpertIndex Support rank_experts",
    "lda.description": "research_description",
    "lda.model": "Topic TopicModel TopicProfiles YearTopics main_topics topic_profiles",
    "lda.training": "default_topic_count train_topics",
    "networks.build": "citation_network citing_people_network coauthor_network to_graphml",
    "networks.network": "Link Network Node",
    "networks.positions": "layout",
    "networks.unlisted": "unlisted_authors",
    "paper": "Paper",
    "phrases.extract": "cite_text_rank keyphrases",
    "phrases.pooled": "Keyphrase pooled_keyphrases",
    "referees.submissions_file": "SubmissionFile read_submissions",
    "referees.suggest": "suggest_referees",
    "referees.values": "Conflict ConflictKind Referee Submission Suggestion Suggestions",
}
_HOMES = {name: module for module, names in _NAMES_IN.items() for name in names.split()}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'byline.topics' has no attribute {name!r}")
    try:
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    except ModuleNotFoundError:
        Extra.TOPICS.require("This")
        raise
    return value
