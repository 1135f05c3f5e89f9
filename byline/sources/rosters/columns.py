"""What each column of a roster holds, told from its heading."""

from collections.abc import Sequence

from byline.sources.tables.reader import heading_key

SCHEMES = ("orcid", "scholar", "openalex", "dblp", "semanticscholar", "inspire", "arxiv")

_SCHEME_NAMES = {scheme: (scheme,) for scheme in SCHEMES} | {
    "scholar": ("scholar", "googlescholar", "gscholar", "gs", "googleacademico"),
    "semanticscholar": ("semanticscholar", "s2"),
    "inspire": ("inspire", "inspirehep"),
}
_BEFORE_SCHEME = ("", "id", "url", "link", "codice", "codigo", "identifiant", "profil", "profilo")
_AFTER_SCHEME = (
    *("", "id", "ids", "url", "link", "page", "profile", "profil", "user", "userid", "identifier"),
    *("authorid", "profileid", "profileurl", "profilelink", "number", "nr", "code", "pid", "bai"),
)

# Where several columns fit one field, the heading that comes first here is the one read. So MUR's
# sector of 2015, by which thresholds are set, comes before its group of 2024.
_HEADINGS = {
    "name": """name, full name, researcher name, author name, staff name, employee name,
        display name, faculty name, name and surname, nome completo, nome e cognome, nome cognome,
        nombre completo, nombre y apellidos, nom complet, prénom nom, prénom et nom,
        vollständiger name, vor- und nachname, imię i nazwisko, volledige naam, nome, nombre, nom,
        naam, namn, navn, nimi, név, names, researcher, author, person, faculty member,
        staff member, member, employee, academic, candidate, docente, ricercatore, investigador,
        pesquisador, chercheur, mitarbeiter, forscher, autor, autore, auteur, ονοματεπώνυμο, фио""",
    "family_given": """cognome e nome, cognome nome, nominativo, nom et prénom, nom prénom,
        apellidos y nombre, apellidos nombre, nazwisko i imię, name vorname, nachname vorname,
        surname and name, surname name, last name first name, last first""",
    "given": """given name, given names, first name, first names, forename, forenames, given,
        first, vorname, vornamen, prénom, prénoms, nombres, nome próprio, primeiro nome, voornaam,
        förnamn, fornavn, etunimi, imię, jméno, keresztnév, prenume, имя, voorletters""",
    "initials": "initials",
    "middle": "middle name, middle names, middle initial, middle",
    "particle": "tussenvoegsel, tussenvoegsels, voorvoegsel",
    "family": """family name, last name, surname, surnames, family, last, cognome, nachname,
        familienname, nom de famille, apellidos, apellido, primer apellido, apellido 1, cognoms,
        apelido, sobrenome, achternaam, efternamn, etternavn, efternavn, sukunimi, nazwisko,
        příjmení, vezetéknév, nume, фамилия""",
    "second_family": "segundo apellido, apellido 2",
    "other_names": """other names, other name, aliases, alias, name variants, also known as,
        former name, maiden name, altri nomi""",
    "staff_id": """staff id, employee id, staff number, staff no, employee number, employee no,
        personnel number, person id, matricola, matricule, matrícula, personalnummer,
        personeelsnummer, id""",
    "files": """publications, publications file, publication file, publication list, files, file,
        pubblicazioni, publikationen, publicaciones, publicações, datei, fichier, archivo""",
    "homepage": """homepage, website, web page, personal page, homepage url, url, web, sito web,
        pagina web, webseite, site web, page web, sitio web""",
    "affiliation": """affiliation, institution, university, organisation, organization, ateneo,
        università, affiliazione, universität, hochschule, einrichtung, université, établissement,
        universidad, institución, afiliación, universidade, instituição, universiteit, uczelnia""",
    "department": """department, dept, struttura di afferenza, dipartimento, département,
        departamento, abteilung, afdeling, vakgroep, katedra, unit, struttura, institute, institut,
        fachbereich, laboratoire, school, division, faculty, facoltà, fakultät, faculté, facultad,
        faculteit, wydział""",
    "field": """field, SC 2015, SC, settore concorsuale, sector, settore, GSD 2024, GSD,
        discipline, research field, research area, subject, area, fach, fachgebiet, domaine,
        disciplina, área de conocimiento, vakgebied, dyscyplina""",
    "subfield": """subfield, SSD 2015, SSD, settore scientifico disciplinare, SSD 2024, subsector,
        subdiscipline""",
    "rank": """rank, academic rank, fascia, position, job title, grade, role, ruolo, qualifica,
        categoría, cargo, dienstgrad, funktion, fonction, functie, stanowisko""",
}

_FIELDS = {heading_key(h): f for f, headings in _HEADINGS.items() for h in headings.split(",")} | {
    before + name + after: scheme
    for scheme, names in _SCHEME_NAMES.items()
    for name in names
    for before in _BEFORE_SCHEME
    for after in _AFTER_SCHEME
}
_PREFERENCE = {key: place for place, key in enumerate(_FIELDS)}
_REPEATABLE = frozenset({*SCHEMES, "files", "other_names"})

KNOWN_HEADINGS = _FIELDS.keys()
NAME_HEADINGS = dict.fromkeys(
    key for key, field in _FIELDS.items() if field in ("name", "family_given", "given", "family")
).keys()


def fields_of(keys: Sequence[str]) -> list[str | None]:
    """The field that each column is read as, or None."""
    fields: list[str | None] = [None] * len(keys)
    known = (at for at, key in enumerate(keys) if key in _FIELDS)
    for at in sorted(known, key=lambda at: _PREFERENCE[keys[at]]):
        field = _FIELDS[keys[at]]
        if field in _REPEATABLE or field not in fields:
            fields[at] = field
    return fields


def is_csrankings(keys: Sequence[str]) -> bool:
    """In this layout a person has a row for each spelling of their name."""
    return tuple(keys[:4]) == ("name", "affiliation", "homepage", "scholarid")
