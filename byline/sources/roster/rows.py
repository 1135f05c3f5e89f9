"""Work out what each column of a roster holds, and read each row as a `Member`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from byline.errors import BylineError
from byline.names.folding import fold, words
from byline.names.parsing import PARTICLES, Name, parse_name
from byline.records import Appointment, Member
from byline.sources.fields import BLANKS
from byline.sources.identifiers import person_id
from byline.sources.roster.appointments import AppointmentReader
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.reader import Table, heading_key

EXPORT_SCHEMES = ("scopus", "researcherid")
"""The ids that find a person in an export, or at a service that the method names."""
REPEATABLE_SCHEMES = ("orcid", "openalex", *EXPORT_SCHEMES)
"""The ids of which one person can have several."""
SCHEMES = (*REPEATABLE_SCHEMES, "scholar", "dblp", "semanticscholar", "inspire", "arxiv")

_SCHEME_NAMES = {scheme: (scheme,) for scheme in SCHEMES} | {
    "scholar": ("scholar", "googlescholar", "gscholar", "gs", "googleacademico"),
    "semanticscholar": ("semanticscholar", "s2"),
    "inspire": ("inspire", "inspirehep"),
    "scopus": ("scopus", "scopusauthor", "scopusau", "auid"),
    "researcherid": (
        *("researcherid", "wos", "wosresearcher", "webofscience", "webofscienceresearcher"),
        *("researcheridwos", "publons"),
    ),
}
_BEFORE_SCHEME = (
    *("", "id", "url", "link", "codice", "codigo", "identifiant", "profil", "profilo"),
    *("authorid", "second", "other", "additional", "alternative"),
)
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
        fachbereich, laboratoire, school, division, institutt, laitos,
        кафедра, tanszék, τμήμα, academic unit, organisational unit, organizational unit""",
    "faculty": """faculty, facoltà, fakultät, faculté, facultad, faculdade, faculteit, wydział,
        fakultet, fakulta, tiedekunta, kar, facultate, факультет, σχολή, college, escuela""",
    "share": """FTE, full-time equivalent, share of full time, employment share, share,
        employment percentage, percent time, ETP, quotité, ETC, dedicación, dedicação, VZÄ,
        Beschäftigungsumfang, Beschäftigungsgrad, Stellenanteil, Pensum, aanstellingsomvang,
        deeltijdfactor, percentuale di impiego, percentuale part time, etat, wymiar etatu, úvazek,
        stillingsprosent, stillingsandel, tjänstgöringsgrad, ставка""",
    "start": """start date, employment start, employment start date, employed from, hire date,
        date hired, date of appointment, appointment date, contract start, start, from, since,
        data inizio, data di inizio, data assunzione, data di assunzione, presa di servizio, dal,
        date de début, date d'entrée, date d'embauche, Eintritt, Eintrittsdatum, Beginn, von,
        fecha de inicio, fecha de alta, fecha de ingreso, data de início, data de admissão,
        startdatum, datum in dienst, startdato, data zatrudnienia, дата приема""",
    "end": """end date, employment end, employment end date, employed until, employed to,
        leaving date, termination date, contract end, end, to, until, data fine, data di fine,
        data cessazione, data di cessazione, al, date de fin, date de sortie, date de départ,
        Austritt, Austrittsdatum, Ende, bis, fecha de fin, fecha de baja, fecha de cese,
        data de fim, data de saída, einddatum, datum uit dienst, slutdatum, sluttdato,
        data zakończenia, дата увольнения""",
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


def fields_of(headings: Sequence[str]) -> list[str | None]:
    """Return the field that each column is read as, or None for an unknown column."""
    fields: list[str | None] = [None] * len(headings)
    keys = list(map(_column_key, headings))
    known = (at for at, key in enumerate(keys) if key in _FIELDS)
    for at in sorted(known, key=lambda at: _PREFERENCE[keys[at]]):
        field = _FIELDS[keys[at]]
        if field in _REPEATABLE or field not in fields:
            fields[at] = field
    # A school or a division is the level above, if the roster also has departments.
    above = (at for at, key in enumerate(keys) if key in ("school", "division") and not fields[at])
    if "faculty" not in fields and (column := next(above, None)) is not None:
        fields[column] = "faculty"
    return fields


def _column_key(heading: str) -> str:
    """An id's heading can be numbered, as in "Scopus ID 2", or be written "Author ID (Scopus)"."""
    key = heading_key(heading)
    forms = (each.rstrip("0123456789") for each in (key, "".join(words(heading[:200]))))
    return next((form for form in forms if _FIELDS.get(form) in SCHEMES), key)


def is_csrankings(keys: Sequence[str]) -> bool:
    """Whether this is CSRankings' layout, which has a row for each spelling of a person's name."""
    return tuple(keys[:4]) == ("name", "affiliation", "homepage", "scholarid")


MAX_NAME_LENGTH = 200

_NOTHING = BLANKS | {"0", "no", "noscholarpage", "0000-0000-0000-0000"}
_SEVERAL = re.compile(r"[;|\n]")
_BETWEEN_IDS = re.compile(r" (?:and|or|&|/) |[,\s]+|(?<=\d{4})/(?=\w)", re.IGNORECASE)
_HOMONYM_MARK = re.compile(r"(?: \d{4})?(?: \[\w+\])?$")
_NOT_A_NAME = re.compile(r"[\W\d_]*$|#[A-Z/]+[!?]?$")
_OTHER_DATA = re.compile(r"[@\t]|://|\d{4}-\d{4}|\.(?:csv|json|bib|ris|xlsx|txt)\b")
_LOST_LETTER = re.compile(r"\ufffd|\w\?|\?\w")
_WEB_ADDRESS = re.compile(r"(https?://)\S.*|[\w-]+(?:\.[\w-]+)+(?:[/:].*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class RosterRow:
    """The person in a row and, if they cannot be evaluated, the reason."""

    member: Member
    fault: str | None
    problems: tuple[str, ...] = ()
    """What was not understood in a row that can still be used."""


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, table: Table, fields: Sequence[str | None]) -> None:
        columns, headings = list(enumerate(fields)), table.headings
        dates = [at for at, field in columns if field in ("start", "end")]
        self._appointments = AppointmentReader(row.cells[at] for row in table.rows for at in dates)
        self._has_departments = "department" in fields
        self._fields = [(at, field) for at, field in columns if field]
        self._ids = [(at, field) for at, field in self._fields if field in SCHEMES]
        self._files = [at for at, field in columns if field == "files"]
        self._aliases = [at for at, field in columns if field == "other_names"]
        # An exercise can read a column about employment by its heading.
        kept = (None, "share", "start", "end", *["faculty"] * self._has_departments)
        self._extra = [(at, k) for at, f in columns if f in kept and (k := fold(headings[at]))]

    def read(self, row: TableRow) -> RosterRow | None:
        """Read the row's person. Return None if the row names nobody."""
        cells = row.cells
        values = {field: _tidy(cell) for at, field in self._fields if (cell := cells[at])}
        name, parsed = _name(values)
        if _NOT_A_NAME.match(name):
            return None
        ids, id_fault = self._identifiers(cells)
        staff_id = values.get("staff_id", "")
        if staff_id.endswith(".0") and staff_id[:-2].isdecimal():
            staff_id = staff_id[:-2]  # as a script writes a column of numbers that has gaps
        department = values.get("department" if self._has_departments else "faculty")
        appointments, problems = self._appointments.read(values)
        implied = (Appointment(department, None, values.get("affiliation")),)
        member = Member(
            name=name[:MAX_NAME_LENGTH],
            staff_id=None if staff_id != "0" and staff_id.lower() in _NOTHING else staff_id,
            ids=ids,
            files=_items(cells, self._files),
            parsed_name=parsed,
            other_names=_items(cells, self._aliases),
            homepage=_homepage(values.get("homepage", "")),
            affiliation=values.get("affiliation"),
            department=department,
            field=values.get("field"),
            subfield=values.get("subfield"),
            rank=values.get("rank"),
            extra=tuple([(key, cells[at]) for at, key in self._extra if cells[at]]),
            row=row.number,
            stated_appointments=() if appointments == implied else appointments,
        )
        row_fault = row.fault and f"{row.fault}. Correct the row."
        return RosterRow(
            member, row_fault or _name_fault(name, member) or id_fault, tuple(problems)
        )

    def _identifiers(self, cells: Sequence[str]) -> tuple[tuple[str, ...], str | None]:
        ids: dict[str, None] = {}
        fault = None
        for at, scheme in self._ids:
            for text in _items(cells, (at,)):
                try:
                    ids |= dict.fromkeys(_ids_in(scheme, text))
                except BylineError as error:
                    fault = str(error)
        return tuple(ids), fault


def _ids_in(scheme: str, text: str) -> list[str]:
    """Read one id, or several with commas or spaces between them."""
    # A spreadsheet takes an id that starts with "-" for a formula, and adds "=".
    text = text.lstrip("=")
    if scheme in REPEATABLE_SCHEMES and len(parts := _BETWEEN_IDS.split(text.strip(" ,"))) > 1:
        with suppress(BylineError):
            return [person_id(scheme, part) for part in parts]
    return [person_id(scheme, text)]


def without_homonym_mark(name: str) -> str:
    """Remove the number that DBLP gives to namesakes, as in "Wei Wang 0001"."""
    return _HOMONYM_MARK.sub("", name) if name[-1:] in "0123456789]" else name


def _tidy(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def _items(cells: Sequence[str], columns: Sequence[int]) -> tuple[str, ...]:
    if not columns:
        return ()
    parts = (part.strip() for at in columns for part in _SEVERAL.split(cells[at]))
    return tuple({part: None for part in parts if part.lower() not in _NOTHING})


def _name(values: Mapping[str, str]) -> tuple[str, Name | None]:
    """Return the name as written and, if the layout shows them, its parts."""
    if written := values.get("family_given"):
        return written, _family_first(written)
    whole = values.get("name", "")
    if "given" not in values and "family" not in values:
        bare = without_homonym_mark(whole)
        return whole, None if bare == whole else parse_name(bare)
    given = _joined(values, "given", "middle")
    family = _joined(values, "particle", "family", "second_family")
    if "given" in values and "family" in values:
        # A third column, such as "Employee", may hold something other than the name.
        name = Name(given, family)
        return whole if whole and set(words(family)) & set(words(whole)) else str(name), name
    if whole and set(words(given or family)) < set(words(whole)):
        return whole, None
    # Beside one part of a name, "Name", "Nom" or "Nome" heads the other part.
    if "given" not in values:
        given = f"{whole} {given}".strip() or values.get("initials", "")
    elif "family" not in values:
        family = f"{family} {whole}".strip()
    name = Name(given, family) if family else Name("", given)
    return str(name), name


def _joined(values: Mapping[str, str], *fields: str) -> str:
    return " ".join(values[field] for field in fields if field in values)


def _family_first(written: str) -> Name | None:
    """Split a name whose family name comes first, as in the Italian ministry's (MUR) lists."""
    if "," in written:
        return parse_name(written)
    tokens = written.split()
    split = next((at for at, token in enumerate(tokens) if not _in_capitals(token)), 0)
    if not split:
        # Without capitals to go by, this is the likeliest cut: particles, then one more word.
        split = next(
            (at + 1 for at, token in enumerate(tokens) if token.lower() not in PARTICLES), 1
        )
    family = " ".join(tokens[:split])
    return Name(" ".join(tokens[split:]), family.title() if family.isupper() else family)


def _in_capitals(token: str) -> bool:
    return token.isupper() and not token.endswith(".")


def _name_fault(name: str, member: Member) -> str | None:
    # A spreadsheet saves "?" for each letter that the file's encoding lacks.
    if _LOST_LETTER.search(name) and not (member.ids or member.files):
        return "the name has lost a letter. Correct it, and save the file as 'CSV UTF-8' or .xlsx."
    if len(name) > MAX_NAME_LENGTH or _OTHER_DATA.search(name):
        return "the cell holds more than a name. Give the rest a column of its own."
    return None


def _homepage(text: str) -> str | None:
    if not (match := _WEB_ADDRESS.fullmatch(text)) or text.lower() in _NOTHING:
        return None
    return text if match[1] else f"https://{text}"
