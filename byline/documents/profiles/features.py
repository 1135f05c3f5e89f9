"""What the tagger sees of each token: its word, its neighbours, its phrase and its setting."""

from collections import Counter
from functools import lru_cache

from byline.documents.homepages.vocabulary import is_common_word, name_weight
from byline.documents.profiles.phrases import PhraseKind, ProfilePhrase, institutions, phrases_in
from byline.documents.profiles.tokens import CLASS_OF, Tokens

_SETTINGS = {
    "label": {
        "phone": """phone tel telephone voice ph mobile cell telefon telefono telefone office
            tlphone call t p""",
        "fax": "fax facsimile telefax faxno f telecopie",
        "mail": "email mail mailto courriel correo",
        "other": "isbn issn doi pp vol box grant patent orcid pages",
    },
    "tense": {
        "past": """was were received obtained earned completed graduated got did previously formerly
            former prior before worked spent served joined holds held until bs ba bsc ms ma msc
            degree diploma btech alumnus""",
        "present": "am is m currently now presently since direct position title",
        "others": """advisor adviser advised supervisor supervision supervised secretary
            administrative admin webmaster congratulations students looking seeking openings""",
    },
    "section": {
        "past": "education experience employment degrees history",
        "papers": "publications papers proceedings journal conference talks news awards honors",
        "teaching": "courses students teaching alumni",
        "contact": "contact address office",
        "about": "biography bio about",
    },
}
_CUES = {
    kind: {word: value for value, listed in values.items() for word in listed.split()}
    for kind, values in _SETTINGS.items()
}
_REACH = {"label": 8, "tense": 30, "section": 150}
"""For how many tokens a cue colours what follows."""
_EMPHASIS = 3
"""A phrase's edges count this many times, so that training trusts them before single words."""


def token_features(tokens: Tokens) -> list[list[str]]:
    padded = ["^", "^", *map(_masked, tokens.folded), "$", "$"]
    classes = f"^^{tokens.classes}$$"
    settings = _settings(tokens)
    has_lines = any(tokens.opens_line)
    opens = [*tokens.opens_line, True]
    rows = []
    for at, printed in enumerate(tokens.printed):
        own = classes[at + 2]
        row = ["bias", f"word {padded[at + 2]}", f"class {own}", f"shape {_shape(printed)}"]
        row += [f"before {padded[at + 1]}", f"after {padded[at + 3]}", f"place {at.bit_length()}"]
        row += [f"two before {padded[at]}", f"pair {classes[at + 1 : at + 3]}", *settings[at]]
        row += [f"next {classes[at + 2 : at + 4]}", f"three {classes[at + 1 : at + 4]}"]
        if has_lines:
            row += [f"opens {opens[at]}", f"line {opens[at]} {opens[at + 1]} {own}"]
        if at and tokens.end(at - 1) == tokens.starts[at]:
            row.append(f"glued {classes[at + 1 : at + 3]}")
        rows.append(row)
    phrases = phrases_in(tokens)
    _add_phrases(rows, tokens, phrases, settings)
    _add_institutions(rows, tokens, phrases, settings)
    return rows


def _add_phrases(
    rows: list[list[str]], tokens: Tokens, phrases: list[ProfilePhrase], settings: list[list[str]]
) -> None:
    seen: Counter[object] = Counter()
    spellings = Counter(tuple(tokens.folded[start:end]) for start, end, _ in phrases)
    outside = set(range(len(tokens)))
    for place, phrase in enumerate(phrases):
        start, end, form = phrase
        spelled = tuple(tokens.folded[start:end])
        facts = [*settings[start], *_own_facts(tokens, phrase), f"place {start.bit_length()}"]
        facts += [f"earlier {min(seen[form], 4)}", f"repeat {spelled in seen}"]
        facts.append(f"near the end {len(tokens) > 300 and len(tokens) - end < 60}")
        facts.append(f"recurs {spellings[spelled] > 1}")
        if place and (gap := start - phrases[place - 1].end) < 5:
            facts.append(f"follows {phrases[place - 1].form} {gap > 1}")
        if place + 1 < len(phrases) and (gap := phrases[place + 1].start - end) < 5:
            facts.append(f"precedes {phrases[place + 1].form} {gap > 1}")
        seen.update((form, spelled))
        described = [f"{form} {fact}" for fact in facts]
        for at in range(start, end):
            part = "first" if at == start else "inner"
            rows[at] += [f"{part} {form}", part] * _EMPHASIS
            rows[at].append(f"{part} {form} {tokens.classes[at]}")
            # Only the ends carry the setting, so that length makes a phrase no likelier.
            if at in (start, end - 1):
                rows[at] += described
        if end < len(rows):
            rows[end] += [f"past {form}", f"past {form} {tokens.classes[end : end + 2]}"]
        outside.difference_update(range(start, end))
    for at in outside:
        rows[at] += ["in no phrase"] * _EMPHASIS


def _add_institutions(
    rows: list[list[str]], tokens: Tokens, phrases: list[ProfilePhrase], settings: list[list[str]]
) -> None:
    for place, run in enumerate(institutions(tokens, phrases)):
        start, end = run[0].start, run[-1].end
        facts = [*settings[start], f"earlier {min(place, 4)}", f"{run[0].form} {run[-1].form}"]
        facts.append(f"before an address {'9' in tokens.classes[end : end + 4]}")
        rows[start] += ["opens institution"] * _EMPHASIS + [f"institution {f}" for f in facts]
        for at in range(start + 1, end):
            rows[at] += ["in institution"] * _EMPHASIS
        if end < len(rows):
            rows[end] += ["past institution"] * _EMPHASIS


def _own_facts(tokens: Tokens, phrase: ProfilePhrase) -> list[str]:
    start, end, form = phrase
    before = [word for word in tokens.folded[max(0, start - 4) : start] if word.isalnum()]
    after = tokens.folded[end : end + 8]
    facts = [f"led by {_masked(before[-1]) if before else '^'}", f"size {min(end - start, 6)}"]
    facts.append(f"closed by {tokens.classes[end : end + 1]}")
    if form is PhraseKind.NUMBER:
        facts.append(f"digits {min(sum(map(str.isdigit, ''.join(tokens.printed[start:end]))), 13)}")
        if len(after) > 2 and after[0] == "(" and after[2] == ")":
            facts.append(f"then {_CUES['label'].get(after[1])}")
        return facts
    facts.append(f"year near {any(map(_is_year, before + after))}")
    if form is PhraseKind.RANK:
        facts.append(f"head {tokens.folded[end - 1]} {end - start > 1}")
        is_title = tokens.classes[end : end + 2].lstrip(".")[:1] in ("N", "i")
        facts.append(f"before a name {is_title and end - start == 1}")
    elif form is not PhraseKind.EMAIL:
        facts.append(f"classes {tokens.classes[start : start + 2]} {tokens.classes[end - 1]}")
    if form is not PhraseKind.EMAIL and before:
        facts.append(f"after a name {name_weight(before[-1]) > 1.5}")
    return facts


def _settings(tokens: Tokens) -> list[list[str]]:
    """For each token, the last cue of each kind that still reaches it."""
    last: dict[str, tuple[str, int]] = {}
    settings = []
    for at, word in enumerate(tokens.folded):
        settings.append([name for name, until in last.values() if at <= until])
        if _ends_sentence(tokens, at):
            last.pop("tense", None)
        for kind, cues in _CUES.items():
            if word in cues and (kind != "section" or tokens.printed[at][0].isupper()):
                last[kind] = f"{kind} {cues[word]}", at + _REACH[kind]
        if _is_degree(tokens, at):
            last["tense"] = "tense degree", at + 14
    return settings


def _ends_sentence(tokens: Tokens, at: int) -> bool:
    return tokens.folded[at] == "." and at > 0 and len(tokens.folded[at - 1]) > 4


def _is_degree(tokens: Tokens, at: int) -> bool:
    """ "Ph.D." or "B.S.", unless it is "Ph.D. student"."""
    spelled = "".join(tokens.folded[max(0, at - 2) : at + 1])
    if tokens.folded[at] != "phd" and spelled not in ("ph.d", "b.s", "m.s", "b.a", "m.a", "m.sc"):
        return False
    return "P" not in tokens.classes[at + 1 : at + 3]


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("19", "20")


@lru_cache(maxsize=1 << 16)
def _masked(word: str) -> str:
    if word.isdigit():
        return "YEAR" if _is_year(word) else "NUMBER"
    return word if len(word) < 5 or is_common_word(word) or word in CLASS_OF else "RARE"


@lru_cache(maxsize=1 << 16)
def _shape(token: str) -> str:
    if token.isdigit():
        return f"digits {min(len(token), 8)}"
    return "upper" if token.isupper() else "title" if token[0].isupper() else "lower"
