import subprocess
import sys

import pytest

from byline import same_work
from byline.errors import BylineError
from byline.identity.works.match_record import as_listing, match_record
from byline.identity.works.pairs import linked

PAPER = {
    "title": "Drought tolerance of winter wheat under elevated ozone: a three-year field trial",
    "authors": ["Ada Bruni", "Carlo Dalla", "Eva Müller"],
    "venue": "Journal of Experimental Botany",
    "year": 2019,
}


def verdict(first, second):
    a, b = PAPER | first, PAPER | second
    assert same_work(a, b) == same_work(b, a)
    return same_work(a, b)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"title": PAPER["title"].upper() + "."},
        {"title": PAPER["title"] + ". 30(1): 78-83"},
        {"title": "Drought tolerance of winter wheat under elevated ozone"},
        {"title": "Drought tolerance of winter wheat under elevated ozone: a thr…"},
        {"title": "Drought tolerance of winter wheat under elev"},
        {"title": "Drought tolerence of winter wheat under elevated ozone: a 3-year field trial"},
        {"title": "Drought tolerance of <i>winter wheat</i> under elevated {O}zone"},
        {"title": "RETRACTED ARTICLE: " + PAPER["title"]},
        {"title": PAPER["title"] + " (Retracted article. See vol. 3, pg. 7, 2021)"},
        {"authors": "A Bruni, C Dalla, ..."},
        {"authors": "Bruni, A., Dalla, C., Mueller, E."},
        {"authors": "Bruni A; Dalla C; Muller E"},
        {"authors": "Bruni, Ada and Dalla, Carlo and others"},
        {"authors": "E M&#252;ller, A Bruni, C Dalla"},
        {"authors": None},
        {"venue": "J. Exp. Bot."},
        {"venue": "JXB"},
        {"venue": None, "year": None},
        {"venue": None, "year": None, "authors": None},
        {"venue": None, "year": 2018},
        {"venue": float("nan"), "year": float("nan")},
        {"year": "2019-03-01"},
        {"year": 2020},
        {"doi": "10.5555/abc"},
        {"venue": "bioRxiv", "year": 2017, "doi": "10.1101/123456"},
        {"venue": "arXiv preprint arXiv:2201.00001", "year": 2022},
        {
            "title": "Drought tolerance in winter wheat under high ozone: a three-year field trial",
            "venue": "SSRN Electronic Journal",
            "year": 2018,
        },
    ],
    ids=str,
)
def test_printings_of_one_paper_match(change):
    assert verdict({}, change)


@pytest.mark.parametrize(
    "change",
    [
        {"title": "Erratum: " + PAPER["title"]},
        {"title": "Corrigendum to “" + PAPER["title"] + "”"},
        {"title": "Author Correction: " + PAPER["title"]},
        {"title": PAPER["title"] + " (vol 70, pg 112, 2019)"},
        {"title": "Retraction Note: " + PAPER["title"]},
        {"title": "Comment on '" + PAPER["title"] + "'"},
        {"title": "Reply to comment on " + PAPER["title"]},
        {"title": PAPER["title"] + "—Reply"},
        {"title": "Data from: " + PAPER["title"]},
        {"title": PAPER["title"] + ". Part II"},
        {"title": PAPER["title"].replace("wheat", "barley")},
        {"title": PAPER["title"].replace("winter", "spring"), "year": None},
        {"title": PAPER["title"].replace("three", "five")},
        {"title": "Soil microbes of alpine meadows"},
        {"title": None},
        {"authors": ["Gita Hale", "Ivo Jones"]},
        {"authors": ["Gita Hale", "Ivo Jones"], "year": None},
        {"authors": "G Hale"} | {"venue": "Plant Cell"},
        {"authors": "Gita Hale"},
        {"year": 2012},
        {"year": 2020, "title": PAPER["title"].replace("winter", "dwarf winter")},
        {"venue": "International Conference on Crop Science"},
        {"venue": "CropSci", "year": 2018},
        {"venue": "PhD thesis, University of Padua"},
    ],
    ids=str,
)
def test_other_works_under_like_titles_do_not(change):
    assert not verdict({}, change)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Stellar winds of hot stars. Part I", "Stellar winds of hot stars. Part II"),
        ("Stellar winds I: models of hot stars", "Stellar winds II: models of hot stars"),
        ("Jet production in pp collisions at 7 TeV", "Jet production in pp collisions at 8 TeV"),
        ("Prevalence of hepatitis B among donors", "Prevalence of hepatitis C among donors"),
        ("Vitamin A intake and bone density", "Vitamin D intake and bone density"),
        ("Risk factors for hypertension in care", "Risk factors for hypotension in care"),
        (
            "Bone density of male long-distance runners",
            "Bone density of female long-distance runners",
        ),
        ("Outcomes of small cell lung cancer", "Outcomes of non-small cell lung cancer"),
        ("Stability of linear control systems", "Stability of nonlinear control systems"),
        ("Liver toxicity of arsenic in mice", "Liver toxicity of arsenic in rats"),
        ("Health spending in Iran and its drivers", "Health spending in Iraq and its drivers"),
        (
            "Health spending in Austria and its drivers",
            "Health spending in Australia and its drivers",
        ),
        ("The effect of sleep on anxiety", "The effect of anxiety on sleep"),
        ("Cancer statistics, 2019", "Cancer statistics, 2020"),
        ("Sorting large tables on disk", "Sorting large tables on disk revisited"),
        ("The role of IL-6 in wound healing", "The role of IL-10 in wound healing"),
        ("深度学习在医学图像分割中的应用", "深度学习在遥感图像分类中的应用"),
    ],
)
def test_one_teams_sibling_papers_stay_apart(first, second):
    assert not verdict({"title": first}, {"title": second})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Jet production at $\\sqrt{s}=13$ TeV", "Jet production at √s = 13TeV"),
        ("TNF-α signalling in tumour cells", "TNF-alpha signaling in tumor cells"),
        ("CO<sub>2</sub> uptake by sea grass", "CO2 uptake by seagrass"),
        ("Stellar winds of hot stars. Part II", "Stellar winds of hot stars, part 2"),
        ("fastfit: a sampler for stiff models", "fastfit"),
        ("深度学习在医学图像分割中的应用", "深度学习在医学图像分割中的应用。"),
        ("Теория упругих оболочек", "ТЕОРИЯ УПРУГИХ ОБОЛОЧЕК"),
        ("Erratum: Stellar winds of hot stars", "Corrigendum to 'Stellar winds of hot stars'"),
        ("Response to heat in alpine plants", "RESPONSE TO HEAT IN ALPINE PLANTS"),
        ("Editorial", "EDITORIAL"),
    ],
)
def test_spellings_of_one_title_match(first, second):
    assert verdict({"title": first}, {"title": second})


@pytest.mark.parametrize("title", ["Editorial", "Introduction", "Annual report on the soil survey"])
def test_a_recurring_title_is_a_new_work_each_year(title):
    assert not verdict({"title": title}, {"title": title, "year": 2020})


@pytest.mark.parametrize(
    "notice",
    [
        "Errata corrige: {}",
        "Correção: {}",
        "Fe de erratas de «{}»",
        "Corrección al artículo “{}”",
        "Rectificatif à « {} »",
        "Berichtigung zu: {}",
        "Исправление к статье «{}»",
        "更正: {}",
        "{} (Korrektur)",
        "Resposta dos autores: {}",
        "Respuesta a «{}»",
        "{}. Réponse des auteurs",
        "Kommentar zu „{}“",
        "Retratação: {}",
    ],
)
def test_notices_in_other_languages_stay_apart(notice):
    title = notice.format(PAPER["title"])
    assert match_record(as_listing({"title": title})).role
    assert not verdict({}, {"title": title})


@pytest.mark.parametrize(
    "title", ["Correção do solo com calcário", "Respuesta al estrés en trigo", "Réponse du blé"]
)
def test_papers_that_open_with_such_words_are_no_notices(title):
    assert not match_record(as_listing({"title": title})).role


@pytest.mark.parametrize(
    "change",
    [
        {"title": PAPER["title"].replace("elevated", "elcvatcd").replace("winter", "wmter")},
        {"year": 2017, "venue": None},
    ],
    ids=str,
)
def test_a_garbled_citation_is_probably_the_paper_but_is_not_merged(change):
    cited = PAPER | {"authors": "A Bruni, C Dalla, E Müller"}
    assert same_work(cited, cited | change)
    assert not linked(match_record(as_listing(cited)), match_record(as_listing(cited | change)))


def test_a_citations_year_is_not_wrong_by_a_decade():
    cited = {"authors": "A Bruni, C Dalla"}
    assert not verdict(cited, cited | {"year": 2009})


def test_a_doubled_doi_prefix_is_repaired():
    assert same_work({"doi": "10.5555/10.5555/ab1"}, {"doi": "10.5555/ab1"})
    assert not same_work({"doi": "10.5555/10.4444/ab1"}, {"doi": "10.4444/ab1"})


def test_a_generic_title_needs_an_author_and_a_year():
    assert not same_work({"title": "Introduction"}, {"title": "Introduction"})
    assert not verdict({"title": "Preface"}, {"title": "Preface", "authors": "G Hale"})
    assert not verdict({"title": "Preface"}, {"title": "Preface", "venue": "Plant Cell"})


def test_dois_decide():
    assert same_work({"doi": "https://doi.org/10.5555/AB1"}, {"doi": "10.5555/ab1"})
    assert verdict({"doi": "10.5555/a"}, {"doi": "10.5555/a", "year": 1990, "authors": "G Hale"})
    assert not verdict({"doi": "10.5555/a"}, {"doi": "10.5555/b"})
    assert verdict({"doi": "10.5555/a"}, {"doi": "10.48550/arXiv.1801.00001", "venue": None})


def test_one_doi_joins_a_translation_but_not_another_chapter():
    portuguese = {"title": "Tolerância do trigo à seca em ensaios de campo", "doi": "10.5555/a"}
    assert verdict({"doi": "10.5555/a"}, portuguese)
    assert not verdict({"doi": "10.5555/a"}, {"title": "Roots of barley", "doi": "10.5555/a"})


def test_empty_records_match_nothing():
    assert not same_work({}, {})
    assert not same_work({"title": "???", "year": 2019}, {"title": "???", "year": 2019})


def test_a_record_that_is_no_mapping_is_refused():
    with pytest.raises(BylineError, match="mapping"):
        same_work("A title", {})


def test_importing_the_package_does_not_load_the_matcher():
    code = "import sys, byline.identity; sys.exit('rapidfuzz' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
