"""Read the articles, conference papers, books and chapters in a Lattes curriculum's XML."""

from byline.records import Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import author_list
from byline.sources.fields import first_text, issns_in, page_range, typed_number, year_in
from byline.sources.formats.cell_details import details_of

SERVICE = "Lattes"

_ROOT = "CURRICULO-VITAE"
# For each element: its kind, and the attributes that hold its title and its venue.
_WORKS = {
    "ARTIGO-PUBLICADO": (Kind.ARTICLE, "TITULO-DO-ARTIGO", "TITULO-DO-PERIODICO-OU-REVISTA"),
    "TRABALHO-EM-EVENTOS": (Kind.CONFERENCE, "TITULO-DO-TRABALHO", "NOME-DO-EVENTO"),
    "LIVRO-PUBLICADO-OU-ORGANIZADO": (Kind.BOOK, "TITULO-DO-LIVRO", ""),
    "CAPITULO-DE-LIVRO-PUBLICADO": (Kind.CHAPTER, "TITULO-DO-CAPITULO-DO-LIVRO", "TITULO-DO-LIVRO"),
}
_EDITED = {"LIVRO_PUBLICADO": False, "LIVRO_ORGANIZADO_OU_EDICAO": True}
_DETAILS = {
    "isbn": "ISBN",
    "issue": "FASCICULO",
    "publisher": "NOME-DA-EDITORA",
    "language": "IDIOMA",
}


def recognises(data: bytes) -> bool:
    return replies.root_name(data) == _ROOT


def read_works(body: bytes) -> replies.Reply:
    root = replies.parse_xml(SERVICE, body, _ROOT)
    owner = first_text(each.get("NOME-COMPLETO") for each in root.iterfind("DADOS-GERAIS"))
    works = (
        work for part in root.iterfind("PRODUCAO-BIBLIOGRAFICA") for work in part.iter(*_WORKS)
    )
    return replies.Reply.of(map(_listing, works), owner=owner)


def _listing(work: replies.Element) -> Listing | None:
    def value(*names: str) -> str:
        parts = [part for part in work.iterchildren("*") if part.tag != "AUTORES"]
        return first_text(part.get(name) for name in names if name for part in parts) or ""

    kind, title, venue = _WORKS[str(work.tag)]
    if not value(title):
        return None
    people = sorted(
        work.iterfind("AUTORES"),
        key=lambda each: typed_number(each.get("ORDEM-DE-AUTORIA", "")) or 0,
    )
    names = (
        each.get("NOME-COMPLETO-DO-AUTOR") or each.get("NOME-PARA-CITACAO", "") for each in people
    )
    cells = {field: value(name) for field, name in _DETAILS.items()}
    cells["keywords"] = ";".join(value(f"PALAVRA-CHAVE-{n}") for n in range(1, 7))
    is_abstract = kind is Kind.CONFERENCE and value("NATUREZA").startswith("RESUMO")
    return Listing(
        source="lattes",
        title=value(title),
        authors=author_list(names),
        year=year_in(value("ANO-DO-ARTIGO", "ANO-DO-TRABALHO", "ANO")),
        venue=value(venue) or None,
        kind=Kind.ABSTRACT if is_abstract else kind,
        edited=_EDITED.get(value("TIPO")) if kind is Kind.BOOK else None,
        doi=identifiers.doi(value("DOI")),
        urls=identifiers.web_urls(value("HOME-PAGE-DO-TRABALHO").strip("[]")),
        volume=value("VOLUME") or None,
        pages=page_range(value("PAGINA-INICIAL"), value("PAGINA-FINAL")) or None,
        issn=issns_in(value("ISSN")),
        details=details_of(cells),
    )
