"""Decide whether a few words are exactly one person, half of a name, several people or nobody."""

import re
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from byline.names.affixes import generation, is_degree, without_titles
from byline.names.author_lists.languages import EAST_ASIAN_LETTER
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, in_east_asian_script
from byline.names.folding import fold
from byline.names.initials import is_initials, looks_like_initials
from byline.names.likeness import name_likeness
from byline.names.name_parts import PartOfName, is_family, is_given, may_be_given, usual_part
from byline.names.parsing import CONJUNCTIONS, PARTICLES
from byline.patterns import lazy_pattern


class ItemKind(Enum):
    NAME = auto()
    WORD = auto()
    """One word of a name, with its particles. It may be half of "Bruni, Ada"."""
    INITIALS = auto()
    SUFFIX = auto()
    GROUP = auto()
    ON_BEHALF = auto()
    """A group for which the named people write."""
    AFFILIATION = auto()
    GAP = auto()
    CONJUNCTION = auto()
    MARK = auto()
    LOOSE_MARK = auto()
    """A number or small letter that stands apart. It is a footnote mark only if there are more."""
    UNEXPLAINED = auto()


class Item(NamedTuple):
    """One part of a printed list."""

    kind: ItemKind
    text: str
    doubtful: bool = False
    """Whether a name may stand for more than one person."""
    words: tuple[str, ...] = ()
    """The words of a name that are spelled out, without particles."""
    shape: str = ""
    """The parts of a name in order: "w" for a word, and "i" for a run of initials."""


_GLUED_INITIAL = re.compile(r"(?<=\.)(?=[^\W\d_]{3})(?!ssa|ing\b)")
# Any character beyond ASCII may be inside a word: an accent set apart, or a wrongly decoded letter.
_WORD = re.compile(r"['’‘ʻ]?[^\W\d_](?:[-'`~?A-Za-z]|[^\x00-\x7f]){0,40}(?<![-?])\.?")
_MORE_PARTICLES = frozenset({"s/o", "d/o", "a/l", "a/p", "bt", "d'", "'t", "vd", "v", "ul", "ur"})
_RUN_TOGETHER = re.compile(r"[^\W\d_]{3}[a-zà-ÿ][A-Z][a-z]{2}")
_REPEATED_SHAPE = re.compile(r"(?:ww?i){2,}|(?:iww?){2,}")
_SHORT_PIECES = re.compile(r"(?:[^\W\d]{1,2}\.-?){2,}")
_LONGEST_NAME = 6


def people_in(text: str) -> list[Item]:
    """Read words that no separator or mark divides."""
    if not text:
        return []
    if not text.isascii() and in_east_asian_script(text.replace("・", "").replace("·", "")):
        return _east_asian_people(text)
    tokens = _GLUED_INITIAL.sub(" ", text).split()
    if all(map(_is_suffix, tokens)):
        return [Item(ItemKind.SUFFIX, text)]
    tokens = without_titles(tokens)
    if text.islower() and all(usual_part(token) is not PartOfName.UNKNOWN for token in tokens):
        codes = "w" * len(tokens)
    else:
        codes = "".join(_code(tokens, place) for place in range(len(tokens)))
    if "x" in codes:
        # The words before the first strange one may still be a name: "Ada Bruni ac ati".
        end = codes.index("x")
        named = [item for item in _name(tokens[:end], codes[:end]) if item.kind is ItemKind.NAME]
        rest = " ".join(tokens[end:]) if named else text
        return [*named, Item(ItemKind.UNEXPLAINED, rest)]
    if codes.rstrip("s").endswith("w") and tokens[-1].endswith(".") and codes[-1] == "w":
        tokens[-1] = tokens[-1].rstrip(".")
    return _split_repeated(tokens, codes) or _name(tokens, codes)


def _is_suffix(token: str) -> bool:
    plain = token.replace(".", "")
    if plain.isupper() and len(plain) < 3:
        return False  # "JR" and "IV" are more often initials.
    return generation(token) is not None or is_degree(token, after_whole_name=False)


def _code(tokens: list[str], place: int) -> str:
    """Return "w" for a word, "i" for initials, "p" for a particle, "s" for a suffix, else "x"."""
    token, is_last = tokens[place], place == len(tokens) - 1
    if place and _is_suffix(token):
        return "s"
    lower = token.lower().rstrip(".")
    if lower in PARTICLES or lower in _MORE_PARTICLES or token in CONJUNCTIONS:
        # With a capital, a particle may be a family name itself: "Carlo Dalla Elena Greco".
        rest = tokens[place + 1 :]
        leads_family = (len(rest) == 1 and not rest[0].islower()) or any(
            is_family(w) or w.lower() in PARTICLES for w in rest[:1]
        )
        inside = place and len(lower) > 1 and leads_family and not looks_like_initials(rest[0])
        if token.islower() or inside:
            return "p"
    if not token.islower() and is_initials(token, beside=tokens[0 if place else -1]):
        return "i"
    if _SHORT_PIECES.fullmatch(token) and token[0].isupper():
        return "i"
    if token.endswith(".") and not is_last:
        return "i" if len(token) <= 5 and token.istitle() else "x"  # "Md.", "Mohd."
    if not _WORD.fullmatch(token) or re.search(EAST_ASIAN_LETTER, token):
        return "x"
    is_georgian = "\u10a0" <= token[0] <= "\u10ff"  # Its names have no capitals.
    return "x" if token.islower() and not is_georgian else "w"


def _shape(codes: str) -> str:
    return re.sub("i+", "i", codes.replace("p", "").replace("s", ""))


def _split_repeated(tokens: list[str], codes: str) -> list[Item]:
    """Split "Bruni A. Dalla C.", in which the initials show where each name ends."""
    if codes.count("i") < 2 or not _REPEATED_SHAPE.fullmatch(shape := _shape(codes)):
        return []
    if shape.count("i") == 2 and is_given(tokens[codes.index("w")]):
        return []  # "J. Carlos M. Silva" is one person.
    each = r"[^w]+[^i]+" if shape[0] == "i" else r"[^i]+[^w]+?(?=p*w|$)"
    spans = [slice(*found.span()) for found in re.finditer(each, codes)]
    return [item for span in spans for item in _name(tokens[span], codes[span])]


def _name(tokens: list[str], codes: str) -> list[Item]:
    text, shape = " ".join(tokens), _shape(codes)
    words = tuple(token for token, code in zip(tokens, codes, strict=True) if code == "w")
    if len(shape) < 2:
        kind = {"w": ItemKind.WORD, "i": ItemKind.INITIALS}.get(shape, ItemKind.UNEXPLAINED)
        return [Item(kind, text, any(token in CONJUNCTIONS for token in tokens), words, shape)]
    doubtful = _may_be_two(tokens, codes) or any(map(_joins_two_names, words[1:-1]))
    return [Item(ItemKind.NAME, text, doubtful, words, shape)]


def _may_be_two(tokens: list[str], codes: str) -> bool:
    """Whether a separator may be missing. A long name is one person only on evidence."""
    length = len(_shape(codes))
    if length > _LONGEST_NAME:
        return True
    capitals = (token.isupper() for token in tokens if not token.islower())
    if "i" not in codes and len(list(groupby(capitals))) > 3:
        return True  # "BRUNI Ada ROSSI Carlo" has two family names in capitals.
    if _shape(codes) == "w" * (length - 1) + "i" and not is_given(tokens[0]):
        return False  # "De Oliveira Santos F."
    if length == 3 and tokens[0] == tokens[0].upper() == tokens[0].lower():
        return tokens[-1].startswith(("و", "ו"))  # These scripts join "and" to the next word.
    for cut in range(2, len(tokens) - 1) if length > 3 else ():
        if codes[cut - 1] == "p" or codes[cut - 1 : cut + 1] == "ii":
            continue
        if min(len(_shape(codes[:cut])), len(_shape(codes[cut:]))) < 2:
            continue
        spelled = [token for token, code in zip(tokens[:cut], codes, strict=False) if code == "w"]
        # Many given names are family names too, so the next word must not begin a name.
        begins_name = codes[cut] == "i" or may_be_given(tokens[cut])
        could_be_whole = len(spelled) > 1 or codes[0] == "i"
        lacks_family = all(map(is_given, spelled)) and not (could_be_whole and begins_name)
        family_goes_on = (
            (codes[0] == "i" or is_given(tokens[0]))
            and "i" not in codes[cut:]
            and (
                (codes[cut] == "p" and tokens[cut].islower() and tokens[cut] not in CONJUNCTIONS)
                or (is_family(tokens[cut]) and fold(tokens[cut]) not in EAST_ASIAN_FAMILY_NAMES)
            )
        )
        if not (lacks_family or family_goes_on):
            return True
    return False


def _joins_two_names(word: str) -> bool:
    """Whether a middle word is two people's, as in "Ada BruniCarlo Dalla" or "Bruni-Carlo"."""
    first, _, second = word.partition("-")
    return bool(_RUN_TOGETHER.search(word)) or (is_given(second) and not is_given(first))


def is_plausible(name: Item, *, separated: bool) -> bool:
    """Whether words in the shape of a name are one, unlike "Not Available" or "Santa Barbara".

    `separated` says that the words stand between semicolons, where little else does.
    """
    if "i" in name.shape or not name.words:
        return True
    if len(name.words) > 1 and is_given(name.words[0]) and is_family(name.words[-1]):
        return True
    least = -1.5 if has_known_word(name.words) else 0.0
    if separated:
        least -= 2.5 if len(name.words) > 1 else 1.0
    return name_likeness(name.text) > least


def has_known_word(words: tuple[str, ...]) -> bool:
    return any(usual_part(word) is not PartOfName.UNKNOWN for word in words)


# The usual first characters of Chinese and Korean names.
_FAMILY_CHARACTERS = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢"
    "姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温"
    "康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗"
    "谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜"
    "冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝欧洪萧赖"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓馮鄧蔣葉蘇呂盧鍾譚陸賈韋鄒龍賀顧龔萬錢嚴湯溫顏莊蕭賴簡連歐紀藍"
    "김이박최정강조윤장임한오서신권황안송류유전홍고문양손배백허남심노하곽성차주우구민진나지엄채원천방공현함변염여추도소석선설마길연위표명기반왕금옥육인맹제모탁국어은편용"
)
# The characters that are common in Japanese family names, and the Chinese names of two characters.
_JAPANESE_FAMILY_CHARACTERS = frozenset(
    "田藤山川木村井本中野原島橋林松小大高佐伊渡加吉斎斉齋清森池阿石前後岡長近坂遠青西福太金三竹宮内谷崎沢澤"
    "口部辺邊上下水平永久保江尾浦岩菊工酒横増丸今河武杉千桜新菅市古浜北安東秋関服堀荒星黒戸瀬鈴々欧司诸諸"
)
FAMILY_NAME_NEXT = rf"(?= ?[{''.join(sorted(_FAMILY_CHARACTERS))}]\w)"
_EAST_ASIAN_BREAK = lazy_pattern(
    r"(?<=[\u3400-\u9fff]{2}) ?(?:[・·]|と|および|及び) ?(?=[\u3400-\u9fff](?:[\u3400-\u9fff]| \w))"
    r"|(?<=[\uac00-\ud7a3]{2})[・·](?=[\uac00-\ud7a3]{2})"
    rf"|(?<=\w\w)[和与與及와과] ?{FAMILY_NAME_NEXT}"
)
_KANA = re.compile(r"[\u3005\u3040-\u30ff]")


def _east_asian_people(text: str) -> list[Item]:
    """Read names in Han characters, kana or Hangul, where a space may be inside a name or not."""
    items = []
    for piece in _EAST_ASIAN_BREAK.split(text):
        tokens = piece.split()
        each_whole = all(map(_is_short_whole_name, tokens))
        if each_whole and (len(tokens) > 2 or all(len(token) == 3 for token in tokens)):
            items += [Item(ItemKind.NAME, token) for token in tokens]
            continue
        letters = "".join(tokens)
        if name_likeness(letters) < -2:
            items.append(Item(ItemKind.UNEXPLAINED, piece))
        elif len(tokens) == 1 and len(letters) < 4 and not (each_whole or _is_japanese(letters)):
            items.append(Item(ItemKind.WORD, piece, shape="w"))
        else:
            halves = (letters[:2], letters[2:]), (letters[:3], letters[3:])
            two = any(all(map(_is_short_whole_name, pair)) for pair in halves)
            longest = 12 if "・" in piece or "·" in piece else 4 + (len(tokens) == 2) * 3
            long = len(letters) > longest + bool(_KANA.search(letters)) or len(tokens) > 2
            items.append(Item(ItemKind.NAME, piece, two or long or not _may_open_name(letters)))
    return items


def _is_short_whole_name(text: str) -> bool:
    return 2 <= len(text) <= 3 and text[0] in _FAMILY_CHARACTERS


def _is_japanese(text: str) -> bool:
    """Whether three characters are a family name of two and a given name of one."""
    return [letter in _JAPANESE_FAMILY_CHARACTERS for letter in text] == [True, True, False]


def _may_open_name(text: str) -> bool:
    usual = text[0] in _FAMILY_CHARACTERS or not _JAPANESE_FAMILY_CHARACTERS.isdisjoint(text[:2])
    return usual or "・" in text or "·" in text
