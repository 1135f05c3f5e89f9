"""Recognise East Asian names by their family names, their syllables and their scripts."""

import re

from byline.names.folding import words

EAST_ASIAN_FAMILY_NAMES = frozenset(
    words("""
    ahn an bae baek bai bui cai cao chae chan chang chao chen cheng cheung chiang chiu cho choi
    chou chow chu chung cui dai dang deng ding dong du duan fan fang feng fu gao gong gu guo han
    hao he ho hoang hong hou hsieh hsu hu huang huynh hwang jang jeon jeong ji jia jiang jin jo
    jung kang kim ko kong kuo kwon lai lam lau le lee lei leung li liang liao lim lin liu lo lu luo
    lv lyu ma mao meng nam ng ngo nguyen ni oh pan park peng pham phan qi qian qin qiu ren ryu seo
    shao shen shi shin son song su sun tan tang tao tian tran tsai tseng vo vu wan wang wei wen
    wong woo wu xia xiao xie xiong xu xue yan yang yao ye yeh yi yin yoo yoon yu yuan yun zeng
    zhang zhao zheng zhong zhou zhu zou
    """)
)
_SYLLABLE = (
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
    r"(?:[iu]ang|iong|[aeio]ng|iao|uai|[iu]an|[aeiu]n|a[io]|ei|ou|i[aeu]|u[aeio]|[aeiouv])"
)
_PINYIN = re.compile(f"({_SYLLABLE}|an|ai|ao)({_SYLLABLE}|an|ai|ao|en|er)?")
_SCRIPT = re.compile(r"[\u3005\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff ]+")


def pinyin_syllables(word: str) -> tuple[str, ...]:
    """Split a folded word into one or two pinyin syllables. Return () if it is not pinyin."""
    found = _PINYIN.fullmatch(word)
    return tuple(filter(None, found.groups())) if found else ()


def in_east_asian_script(text: str) -> bool:
    """Whether a name is all in Han characters, kana or Hangul, which put the family name first."""
    return not text.isascii() and _SCRIPT.fullmatch(text) is not None
