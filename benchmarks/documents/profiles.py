"""How exactly are a homepage owner's details tagged?

Exact-span F1 on test splits. The modern pages are model-labelled. Profiling-07 (Tang, Zhang and
Yao) tags a department and its university as one span, so ours are joined for it. The baseline tags
phrases by their form alone.
"""

from benchmarks.rig import Figure, data
from byline.documents.profiles.phrases import PhraseKind, phrases_in
from byline.documents.profiles.tagger import Tag, TaggedSpan, shipped_tagger
from training.profiles.data import f1, join_affiliations, modern, profiling07, tally

BY_FORM = {
    PhraseKind.RANK: Tag.POS,
    PhraseKind.UNIT: Tag.AFFL,
    PhraseKind.UNIVERSITY: Tag.UNIV,
    PhraseKind.EMAIL: Tag.EMAIL,
    PhraseKind.NUMBER: Tag.PHN,
}


def by_form(tokens):
    return [TaggedSpan(a, b, BY_FORM[form]) for a, b, form in phrases_in(tokens) if form in BY_FORM]


def measure():
    data("homepage-tagging")
    taggers, pages, old = (shipped_tagger().tag, by_form), modern("test"), profiling07("test")
    ours, plain = (tally(tag, pages) for tag in taggers)
    beside = f"{f1(plain):.3f}; target 0.83"
    yield Figure(f"{len(pages)} modern pages", f"{f1(ours):.3f}", beside)
    places = (Tag.POS, Tag.AFFL, Tag.UNIV)
    mine, theirs = (", ".join(f"{f1(each, tag):.2f}" for tag in places) for each in (ours, plain))
    yield Figure("Their position, affiliation, university", mine, theirs)
    ours, plain = (tally(lambda t, tag=tag: join_affiliations(t, tag(t)), old) for tag in taggers)
    beside = f"{f1(plain):.3f}; target 0.70"
    yield Figure(f"{len(old)} pages of Profiling-07", f"{f1(ours):.3f}", beside)
