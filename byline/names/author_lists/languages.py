"""The one table of the words that stand among authors' names, such as "and" and "et al.".

The table makes counts tighter, but they do not depend on it to be true: the reader leaves a count
open beside any word that it does not know.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from byline.patterns import lazy_pattern


class Language(NamedTuple):
    """The words of one language. In each field, commas separate the alternatives."""

    conjunctions: str
    others: str
    """What follows a conjunction or a number in place of names: "and others", "12 more"."""
    signs: str = ""
    """Signs of omission that are complete by themselves. A full stop at the end is optional."""
    companions: str = ""
    """The words for "with", which may introduce the co-authors of someone who is not named."""
    authors: str = ""
    """The words for "authors", as in "25 authors"."""


LANGUAGES = {
    "Latin": Language("et", "alii, alia, aliae, al.", "at al., etc., et cetera"),
    "English": Language(
        "and, &",
        "others, other, more, further, additional, colleagues, coworkers, co-workers, associates, "
        "collaborators, coauthors, co-authors, students, friends, team, al., the rest",
        "among others, amongst others, and so on",
        "with, together with, jointly with, joint with, joint work with, in collaboration with",
        "authors, author, coauthors, co-authors, contributors, creators, researchers, people",
    ),
    "Italian": Language(
        "e, ed", "altri, altre, al., coll., colleghi, collaboratori", "", "con, insieme a",
        "autori, coautori",
    ),
    "Spanish": Language(
        "y", "otros, otras, más, col., cols., colaboradores, colegas", "entre otros", "con",
        "autores, coautores",
    ),
    "Portuguese": Language(
        "e", "outros, outras, mais, col., cols., colab., colaboradores", "entre outros", "com"
    ),
    "Catalan": Language("i", "altres, col., col·laboradors", "", "amb", "autors"),
    "French": Language(
        "et", "autres, d'autres, coll., col., collab., collaborateurs, collègues", "", "avec",
        "auteurs, coauteurs",
    ),
    "Romanian": Language("și, şi, si", "alții, alţii, altii, colab., colaboratorii", "ș.a., ş.a.",
                         "cu", "autori"),
    "German": Language(
        "und, u., sowie", "andere, weitere, weiteren, Kollegen, Mitarbeiter, Mitarb.",
        "u.a., u.v.a., u.v.m., u.a.m., usw.", "mit, zusammen mit, gemeinsam mit", "Autoren",
    ),
    "Dutch, Afrikaans": Language("en", "anderen, andere, ander, collega's", "e.a., c.s., e.v.a.",
                                 "met, samen met"),
    "Danish, Norwegian": Language("og", "andre, flere", "m.fl., mfl., med flere, o.a., o.fl.",
                                  "med", "forfattere"),
    "Swedish": Language("och", "andra, fler, flera", "med flera", "med", "författare"),
    "Icelandic": Language("og", "fleiri, aðrir", "", "", "höfundar"),
    "Finnish": Language("ja", "muut, muuta", "ym., ynnä muut", "", "tekijää"),
    "Estonian": Language("ja, ning", "teised", "jt.", "", "autorit"),
    "Latvian": Language("un", "citi", "u.c."),
    "Lithuanian": Language("ir", "kiti, kt."),
    "Polish": Language("i, oraz", "inni, innych, in., wsp., współpr., współpracownicy", "", "",
                       "autorów, autorzy"),
    "Czech, Slovak": Language("a", "další, ďalší, jiní, iní, kol., kolektiv, kolektív, spol.",
                              "aj.", "", "autorů, autorov"),
    "Slovene": Language("in", "drugi, dr., sod., sodelavci", "idr.", "", "avtorjev"),
    "Croatian, Serbian": Language("i, и", "drugi, dr., sur., sar., suradnici, saradnici, сар.", "",
                                  "", "autora"),
    "Hungarian": Language("és", "mtsai., mások, munkatársai, társai, tsai.", "", "",
                          "szerző"),
    "Albanian": Language("dhe", "të tjerë", "etj."),
    "Turkish": Language("ve, ile", "diğerleri, diğer, diğ., ark., arkadaşları", "vd., v.d.", "",
                        "yazar"),
    "Azerbaijani, Uzbek": Language("və, va", "başqaları, b., boshqalar, boshq."),
    "Basque": Language("eta", "beste, beste batzuk, besteak"),
    "Welsh, Irish": Language("ac, agus", "eraill, eile, daoine eile"),
    "Indonesian, Malay": Language("dan", "lainnya, lain-lain, kawan-kawan, rakan-rakan",
                                  "dkk., Dkk., dll.", "dengan", "penulis"),
    "Vietnamese": Language("và", "cộng sự, các cộng sự, cs., nnk., những người khác", "", "",
                           "tác giả"),
    "Swahili": Language("na", "wengine, wenzake"),
    "Russian, Bulgarian": Language(
        "и", "др., другие, других, други, ещё, еще, соавт., соавторы, коллеги, кол., съавт.",
        "с соавт., с соавторами, в соавт., в соавторстве", "совместно с",
        "авторов, автора, авторы, соавторов",
    ),
    "Ukrainian, Belarusian": Language("та, і, й", "ін., інші, інш., співавт., співавтори", "", "",
                                      "авторів"),
    "Kazakh": Language("және", "басқалар, т.б.", "т.б."),
    "Greek": Language("και", "άλλοι, συν., συνεργάτες", "κ.ά., κ.α., κ.συν.", "με", "συγγραφείς"),
    "Armenian": Language("և, եւ", "ուրիշներ, այլք, ուրիշ."),
    "Georgian": Language("და", "სხვები, სხვ., სხვა"),
    "Hebrew": Language("", "", "ואחרים, ואחרות, ועמיתים, ועמיתיו, ועמיתיה, ושות', ואח', ועוד",
                       "עם", "מחברים"),
    "Arabic": Language("و", "آخرون, آخرين, اخرون, اخرين, زملاؤه, زملائه, غيرهم", "إلخ", "مع",
                       "مؤلفين, مؤلفون, المؤلفين"),
    "Persian": Language("و", "همکاران, همكاران, دیگران, ديگران, سایرین", "", "با", "نویسندگان"),
    "Urdu": Language("اور, و", "دیگر, ساتھی", "وغیرہ", "", "مصنفین"),
    "Hindi, Marathi, Nepali": Language("और, एवं, तथा, व, आणि, र", "अन्य, इतर, सहयोगी, साथी",
                                       "आदि, इत्यादि", "", "लेखक"),
    "Bengali": Language("এবং, ও", "অন্যান্য, অন্যরা", "প্রমুখ", "", "লেখক"),
    "Gujarati, Punjabi": Language("અને, ਅਤੇ", "અન્ય, ਹੋਰ", "વગેરે, ਆਦਿ"),
    "Tamil": Language("மற்றும்", "பலர், பிறர், மற்றவர்கள்", "முதலியோர்"),
    "Telugu, Kannada": Language("మరియు, ಮತ್ತು", "ఇతరులు, ಇತರರು", "తదితరులు"),
    "Malayalam": Language("", "", "തുടങ്ങിയവർ, മറ്റുള്ളവരും"),
    "Thai": Language("และ", "คณะ, คนอื่น ๆ, คนอื่นๆ, อื่น ๆ, อื่นๆ", "ฯลฯ"),
    "Chinese": Language(
        "和, 与, 與, 及", "其他, 其他人",
        "等, 等人, 等著, 等编, 等編, 等译, 等譯, 等撰, 等编著, 等主编", "", "作者",
    ),
    "Japanese": Language(
        "と, および, 及び", "", "ほか, ほか著, ほか編, 他, 他著, 他編, その他, など",
        "", "著者",
    ),
    "Korean": Language("및, 그리고", "", "외, 등, 외 다수", "", "저자"),
}  # fmt: skip


def _alternatives(field: str) -> list[str]:
    return field.split(", ") if field else []


def _column(field: str) -> frozenset[str]:
    return frozenset(
        word for language in LANGUAGES.values() for word in _alternatives(getattr(language, field))
    )


CONJUNCTIONS = _column("conjunctions")
OTHERS = _column("others")
COMPANIONS = _column("companions")
AUTHOR_WORDS = _column("authors")
SIGNS = _column("signs") | {
    f"{conjunction} {others}"
    for language in LANGUAGES.values()
    for conjunction in _alternatives(language.conjunctions)
    for others in _alternatives(language.others)
}
SIGNS |= {
    f"and {which} {others}"
    for which in ("many", "several", "some", "her", "his", "their")
    for others in ("others", "more", "team", "colleagues", "students")
}
DOTS = r"(?:[…⋯]+|\.\s?\.\s?\.)"
EAST_ASIAN_LETTER = r"[\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff]"


def any_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases, preferring the longest.

    Phrases that begin alike share a branch, so that hundreds of them cost little more than one.
    """
    branches: dict[str, list[str]] = {}
    for phrase in sorted(set(phrases)):
        branches.setdefault(phrase[:1], []).append(phrase[1:])
    ends_here = branches.pop("", None) is not None
    parts = [_letter_pattern(first, rests) + any_of(rests) for first, rests in branches.items()]
    if not parts or (len(parts) == 1 and not ends_here):
        return "".join(parts)
    return f"(?:{'|'.join(parts)}){'?' * ends_here}"


def _letter_pattern(letter: str, rests: list[str]) -> str:
    if letter == ".":
        return r"\.?" if rests == [""] else r"\.\s?"
    if letter == " ":
        return r"\s{1,3}"
    return re.escape(letter)


def sign_pattern(spell: Callable[[str], str] = str) -> str:
    """Return a pattern for the signs that are words. `spell` may rewrite a sign, or drop it."""
    signs = {spell(sign) for sign in SIGNS if not re.match(EAST_ASIAN_LETTER, sign)} - {""}
    # These scripts join the conjunction to the next word.
    signs |= {sign.replace(" ", "", 1) for sign in signs if sign.startswith(("و ", "และ "))}
    # With capitals, a short sign is initials or a name ("E.A.", "A Kol"), and so is a long one
    # that more of a name follows ("and Al Gore", "og Andre Berg").
    long = (sign for sign in signs if not sign.isascii() or sum(map(str.isalpha, sign)) > 5)
    return (
        rf"(?<![^\W\d])(?:(?i:et\.?\s{{0,3}}al\b\.?)|(?-i:{any_of(signs)})"
        rf"|(?i:{any_of(sign for sign in long if sign != sign.upper())})(?!\.?\s[^\W\d]))"
        r"(?![^\W\d]|[-'’]\w)"
    )


_EAST_ASIAN_SIGNS = any_of(sign for sign in SIGNS if re.match(EAST_ASIAN_LETTER, sign))
OMISSION = lazy_pattern(
    rf"{sign_pattern()}|{DOTS}|(?:{_EAST_ASIAN_SIGNS}|(?<=[\u3400-\u9fff]{{2}})ら)(?![^\W\d])"
)
"""Finds what is printed in place of names."""
