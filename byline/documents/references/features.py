"""Split a reference into words, and compute the features that the CRF sees for each.

Punctuation is not labelled itself. It becomes a feature of the words beside it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from byline.learning.hashing import hash32
from byline.names.folding import words

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963´¨˜ˇ])+"
_WORD = re.compile(
    r"(?:(?:https?|ftp)://|www\.|10\.\d{4,9}/)\S*[^\s.,;:)\]>]"
    r"|[A-Z]&[A-Z]+\b|\d+ ?[-‐‑–—−]{1,3} ?\d+\b(?![-–./]\w)"
    rf"|{_LETTERS}(?:(?:['’]|[-‐‑–−]{{1,3}}){_LETTERS})*"
)
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("“„«‘‹`", "“")
    | dict.fromkeys("”»’›", "”")
    | dict.fromkeys("‐‑–—−", "-")
    | dict(zip("，。；：（）、'", ',.;:(),"', strict=True))
    | {" ": None}
)
_REPEATED = re.compile(r"([^.])\1+")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    before: str
    """The punctuation since the last word, without spaces; "^" opens the reference."""
    after: str
    glued: bool
    """Whether it follows the previous word without a space."""


def tokenise(text: str) -> list[Token]:
    spans = [match.span() for match in _WORD.finditer(text)]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    marks = ["" if gap == " " else _plain(gap) for gap in gaps]
    marks[0] = "^" + marks[0]
    marks[-1] = "$"
    return [
        Token(text[start:end], start, end, marks[at], marks[at + 1], " " not in gaps[at])
        for at, (start, end) in enumerate(spans)
    ]


def _plain(gap: str) -> str:
    return _REPEATED.sub(r"\1", gap.translate(_PLAIN_MARKS))[:3]


_CLASSES = {
    "month": """jan january feb february mar march apr april may jun june jul july aug august sep
        sept september oct october nov november dec december spring summer fall autumn winter
        janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
        gennaio febbraio marzo aprile maggio giugno luglio settembre ottobre dicembre enero
        febrero abril mayo junio julio agosto septiembre octubre noviembre diciembre januar
        februar marz juni juli oktober dezember""",
    "meeting": """proc procs proceedings proceeding conference conf conferences symposium symp
        sympos workshop workshops congress meeting colloquium convention annual atti actes actas
        convegno colloque congres congreso congresso tagung anais seminar summit""",
    "conference": """aaai acl aistats asplos cav chi cikm coling colt cvpr dac eacl eccv ecai ecml
        ecoop emnlp eurocrypt focs icassp iccad iccv icde icdm iclr icml icra icse ijcai infocom
        interspeech iros isca kdd lics miccai naacl neurips nips nsdi oopsla osdi pldi podc pods
        popl sigcomm siggraph sigir sigkdd sigmod sigmetrics soda sosp stoc uai usenix vldb wsdm
        www""",
    "journal": """journal journals jour transactions trans letters lett review reviews rev bulletin
        bull annals ann acta magazine quarterly communications commun comm revue rivista revista
        zeitschrift archives archiv annales annali cahiers quaderni jahrbuch newsletter notices
        surveys cacm jacm jmlr tpami pnas plos lancet corr""",
    "subject": """phys math sci res biol chem med comput syst appl eng natl acad soc am int anal
        stat psychol mol clin astron astrophys nucl geom theor inf intell""",
    "publisher": """press publishers publisher publishing publ pub verlag books editions editore
        editrice edizioni editorial ediciones editora presses springer springer-verlag elsevier
        wiley sons kluwer addison addison-wesley wesley prentice prentice-hall mcgraw mcgraw-hill
        kaufmann kaufman erlbaum routledge blackwell sage brill gruyter palgrave macmillan
        north-holland pergamon plenum birkhauser dekker chapman crc freeman norton penguin dover
        benjamins gallimard einaudi laterza mulino suhrkamp ablex pitman oreilly inc ltd co""",
    "society": "acm ieee siam ams ifip society association",
    "institution": """university univ universitat universite universita universidad universiteit
        department dept institute inst institut laboratory laboratories lab labs school college
        center centre faculty division corporation mit cmu inria ibm nasa""",
    "report": """report rep tech technical tr memo memorandum thesis dissertation diss phd ph
        masters master msc doctoral diploma rapport these tesi rfc working""",
    "status": """appear appears submitted forthcoming accepted preparation unpublished manuscript
        preprint available revised reprinted retrieved accessed draft personal""",
    "editor": "ed eds edd editor editors edited hrsg hg hgg dir cura coord translated",
    "volume": "vol vols volume no nr number num issue bd band tome heft",
    "pages": "pp p pages page pg pgs pag pagg",
    "series": "lecture notes lncs lnai series advances handbook readings encyclopedia",
    "link": "doi arxiv url isbn issn pmid abs",
    "and": "and und et e y",
    "particle": "van von de der den di da del della la le du dos jr",
    "function": """a an the of for on to with from by at as is are using via towards toward its
        their into under between through how what why""",
    "region": """usa uk canada england scotland ireland france germany italy spain portugal
        netherlands belgium switzerland austria sweden norway denmark finland poland greece hungary
        czech russia israel turkey india china japan korea taiwan singapore australia zealand
        brazil mexico chile argentina africa alabama alaska arizona california calif colorado
        connecticut florida georgia hawaii illinois indiana iowa louisiana maryland massachusetts
        mass michigan minnesota missouri nevada jersey carolina ohio oregon pennsylvania tennessee
        texas utah vermont virginia wisconsin ontario quebec alberta""",
    "city": """york london cambridge oxford berlin heidelberg paris amsterdam dordrecht leiden
        boston chicago san los santa francisco diego mateo jose angeles alamitos altos menlo palo
        alto seattle portland pittsburgh philadelphia washington baltimore atlanta austin houston
        dallas denver orlando orleans minneapolis madison princeton berkeley stanford hillsdale
        englewood cliffs providence ithaca toronto montreal vancouver ottawa roma rome milano
        milan torino bologna firenze florence napoli pisa venice madrid barcelona lisbon munich
        munchen stuttgart frankfurt leipzig hamburg tubingen gottingen wien vienna zurich geneva
        basel brussels stockholm copenhagen helsinki oslo prague budapest warsaw moscow athens
        edinburgh glasgow dublin tokyo kyoto beijing shanghai kong seoul sydney melbourne delhi""",
}
CLASS_OF = {word: name for name, listed in _CLASSES.items() for word in listed.split()}

_STATE_CODES = """
    AK AL AZ BC CA CO CT DC FL GA HI IA IL IN KY LA MA MD ME MI MN MO NC NH NJ NM NV NY OH ON OR PA
    RI SC TN TX UT VA VT WA WI
    """
STATES = frozenset(_STATE_CODES.split())

CLAUSE_CUES = frozenset(_CLASSES) - {"and", "particle", "pages"}
"""The word classes that become a feature of every word in the same clause."""


_SHAPES = re.compile(
    r"(?P<url>(?:https?|ftp)://.*|www\..*|10\.\d+/.*)|(?P<year>(?:1[5-9]|20)\d\d[a-z]?)"
    r"|(?P<range>[A-Za-z]?\d+\W+[A-Za-z]?\d+)|(?P<ordinal>\d+(?:st|nd|rd|th))|(?P<n1>\d)"
    r"|(?P<n2>\d\d)|(?P<n3>\d{3})|(?P<n4>\d+)|(?P<roman>[IVXL]{2,6})"
    r"|(?P<dated>[A-Za-z]{2,}\W?\d{2,4})|(?P<code>.*\d.*)"
)
_NUMBERS = frozenset({"year", "range", "n1", "n2", "n3", "n4"})
_CLAUSE_MARKS = frozenset(',;()[]“”"?!$')
_LANDMARKS = frozenset({"year", "meeting", "journal", "report", "editor", "in", "range"})


class _Word(NamedTuple):
    key: str
    """A hash, so that the model holds no text."""
    shape: str
    kind: str
    """Its class in the lexicon, or else its shape."""
    own: tuple[str, ...]


def features(tokens: Sequence[Token]) -> list[list[str]]:
    read = [_word(token.text) for token in tokens]
    rows = _neighbour_features(tokens, read)
    _add_clauses(tokens, read, rows)
    _add_history(tokens, read, rows)
    return rows


def _hashed(text: str) -> str:
    return f"{hash32(text) & 0xFFFFFF:x}"


@lru_cache(maxsize=1 << 15)
def _word(text: str) -> _Word:
    shape = _shape(text)
    plain = shape if shape in _NUMBERS or shape == "url" else "-".join(words(text))
    kind = "state" if text in STATES else "in" if plain == "in" else CLASS_OF.get(plain, shape)
    kind = shape if shape == "I" else kind
    key = _hashed(plain)
    own = ["b", f"w{key}", f"s{shape}", f"k{kind}", f"ks{kind}{shape}"]
    if len(plain) > 3 and plain != shape:
        parts = (plain[:4] + "<", ">" + plain[-2:], ">" + plain[-4:])
        own += [f"a{_hashed(part)}" for part in parts]
    return _Word(key, shape, kind, tuple(own))


def _shape(text: str) -> str:
    if match := _SHAPES.fullmatch(text):
        return str(match.lastgroup)
    if text.isupper():
        letters = sum(map(str.isalpha, text))
        return "I" if letters == 1 else "II" if letters < 3 else "CAPS"
    if text[0].isupper():
        return "Cap" if text[1:].islower() else "CaP"
    return "low" if text.islower() else "other"


def _neighbour_features(tokens: Sequence[Token], read: list[_Word]) -> list[list[str]]:
    edge = _Word("", "", "", ())
    padded = [edge, edge, *read, edge, edge]
    marks = ["", *(token.before for token in tokens), "$", ""]
    rows = []
    for at, token in enumerate(tokens):
        earlier, last, word, following, later = padded[at : at + 5]
        before, after = token.before, token.after
        rows.append(
            [
                *word.own,
                f"<{before}{token.glued:d}",
                f">{after}",
                f"<>{before} {word.shape} {after}",
                f"<k{before}{word.kind}",
                f"k>{word.kind}{after}",
                f"w>{word.key}{after[:1]}",
                f"-w{last.key}",
                f"+w{following.key}",
                f"-k{last.kind} {before}",
                f"+k{after} {following.kind}",
                f"-kk{last.kind} {before} {word.kind}",
                f"+kk{word.kind} {after} {following.kind}",
                f"--{earlier.shape} {marks[at]} {last.shape} {before}",
                f"++{after} {following.shape} {marks[at + 3]} {later.shape}",
                f"-+{last.shape} {before} {word.shape} {after} {following.shape}",
                f"--k{earlier.kind}",
                f"++k{later.kind}",
                f"at{8 * at // len(tokens)}",
            ]
        )
    return rows


def _clauses(tokens: Sequence[Token], read: list[_Word]) -> Iterator[tuple[int, int]]:
    """Yield each clause's range. A full stop after a short capitalised word does not end one."""
    start = 0
    for at, token in enumerate(tokens):
        short = len(token.text) < 6 and token.text[0].isupper() and at - start < 4
        stop = "." in token.after and not short and read[at].shape != "I"
        if stop or not _CLAUSE_MARKS.isdisjoint(token.after):
            yield start, at + 1
            start = at + 1


def _add_clauses(tokens: Sequence[Token], read: list[_Word], rows: list[list[str]]) -> None:
    spans = list(_clauses(tokens, read))
    cues = [sorted({w.kind for w in read[start:end]} & CLAUSE_CUES) for start, end in spans]
    longest = max(spans, key=lambda span: span[1] - span[0], default=None)
    for number, (start, end) in enumerate(spans):
        clause = read[start:end]
        size = len(clause).bit_length()
        lower = sum(word.kind == "low" for word in clause)
        following = read[end].kind if end < len(read) else "$"
        shared = [
            f"cl{size} {min(3, 4 * lower // len(clause))} {(start, end) == longest:d}",
            f"cf{clause[0].key}",
            f"ce{clause[-1].key}",
            f"cm{tokens[start].before} {tokens[end - 1].after}",
            f"cn{clause[0].kind} {following}",
            *(f"c{cue}" for cue in cues[number]),
            *(f"c-{cue}" for cue in (cues[number - 1] if number else ())),
            *(f"c+{cue}" for later in cues[number + 1 : number + 2] for cue in later),
        ]
        if len(clause) < 5:
            shared.append("cs" + " ".join(word.shape for word in clause))
        for at in range(start, end):
            rows[at] += shared
        rows[start] += ["open", *(f"o{cue}" for cue in cues[number])]


def _add_history(tokens: Sequence[Token], read: list[_Word], rows: list[list[str]]) -> None:
    """Add what came earlier, since a CRF's labels cannot remember that the title is over."""
    last_at = {word.kind: at for at, word in enumerate(read) if word.kind in _LANDMARKS}
    seen: list[str] = []
    quotes = sentences = prose = 0
    bracketed = False
    for at, (token, word) in enumerate(zip(tokens, read, strict=True)):
        if token.before:
            quotes += sum(map(token.before.count, '“”"'))
            bracketed = "(" in token.before or (bracketed and ")" not in token.before)
            if prose > 2 and not {".", ",", "?", "”"}.isdisjoint(token.before):
                sentences += 1
            prose = 0
        prose += word.shape not in _NUMBERS and word.shape not in {"I", "II"} and word.kind != "and"
        rows[at] += [f"q{min(quotes, 3)}", f"p{bracketed:d}", f"n{min(sentences, 3)}", *seen]
        rows[at] += [f"to{kind}" for kind, place in last_at.items() if place > at]
        if word.kind in _LANDMARKS and (word.kind != "in" or token.before):
            seen = list(dict.fromkeys([*seen, f"af{word.kind}"]))
    for (last, word), row in zip(pairwise(read), rows[1:], strict=False):
        row.append(f"ww{_hashed(last.key + word.key)}")
