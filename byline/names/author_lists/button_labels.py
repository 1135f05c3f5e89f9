"""Recognise the labels of buttons that offer more authors, in many languages."""

import re
from enum import IntEnum

_WORDS = {
    "more": """
        more expand plus más mas mais més mehr meer mer mere fler flere lisää więcej více viac več
        több altro daha lebih selengkapnya ещё еще больше більше развернуть περισσότερα المزيد
        بیشتر 更多 展开 展開 もっと さらに 더 펼치기
        """,
    "all": """
        all alle alla tous tout todos todas tots tutti kaikki wszystkich wszystkie vše všechny
        összes tüm tümünü semua все всех весь всі всіх усіх جميع الكل كل همه 全部 所有 すべて 全て
        全員 전체 모두 모든
        """,
    "others": "others övriga übrige weitere autres otros outros altri остальных lainnya további",
    "whole": "full complete entire remaining other additional complète completa полный 完整",
    "people": """
        author authors coauthors co contributors creators autor autoren autores autori autorów
        autory auteurs författare forfattere tekijät yazarlar yazarları penulis авторы авторов
        авторів szerző szerzők المؤلفين نویسندگان 作者 著者 저자
        """,
    "other": """
        show see view display load list the of and afficher voir les d de des liste ver mostrar
        horiz mostra vedi los os gli lista anzeigen zeigen toon visa vis näytä pokaż zobrazit göster
        fazla lihat tampilkan показать показати список عرض نمایش 显示 顯示 查看 表示 見る を の
        보기
        """,
}


_KIND = {word: kind for kind, words in _WORDS.items() for word in words.split()}


_ASCII_WORD = re.compile("[A-Za-z]+")


_UNSPACED = "|".join(sorted((w for w in _KIND if w >= "\u3040"), key=len, reverse=True))


_TOKEN = re.compile(rf"{_UNSPACED}|[^\W\d_]+")


_AND_AFFILIATIONS = re.compile(r" (?:and|&|samt|und|et|y|e) af+il\w+")


class Offer(IntEnum):
    """How surely a label is about the authors, and not about an abstract or affiliations."""

    NOTHING = 0
    MORE = 1
    ALL = 2
    AUTHORS = 3


def offer(label: str) -> Offer:
    """Every word must be a button's, so "Thomas More" and "More by this author" offer nothing."""
    if label.isascii() and (first := _ASCII_WORD.search(label)) and first[0].lower() not in _KIND:
        return Offer.NOTHING
    kinds = {_KIND.get(word) for word in _TOKEN.findall(_AND_AFFILIATIONS.sub("", label.lower()))}
    if None in kinds:
        return Offer.NOTHING
    if "people" in kinds and not kinds.isdisjoint(("more", "all", "others", "whole")):
        return Offer.AUTHORS
    if "all" in kinds or "others" in kinds:
        return Offer.ALL
    return Offer.MORE if "more" in kinds else Offer.NOTHING
