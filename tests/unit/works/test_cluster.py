import random
from dataclasses import replace
from itertools import combinations
from string import ascii_lowercase

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from byline.identity.works import clustering
from byline.identity.works.blocking import blocking_keys
from byline.identity.works.clustering import cluster
from byline.identity.works.crowds import Crowd, pairs_in, worth_comparing
from byline.identity.works.match_record import MatchRecord, match_record
from byline.identity.works.pairs import linked, resemblance
from byline.identity.works.titles import is_retraction_notice, looks_retracted
from byline.identity.works.venues import is_preprint
from byline.names.parsing import Name
from byline.records import Author, AuthorList, Kind, Listing

TITLE = "Sorting very large tables on shared disks with bounded memory"
PORTUGUESE = "Ordenação de tabelas muito grandes em discos partilhados com memória limitada"


def byline(*families, **more):
    return AuthorList(tuple(Author(Name("Ada", family)) for family in families), **more)


TEAM = byline("Bruni", "Dalla", "Fermo")
THOUSANDS = byline(*(f"Name{n:04}" for n in range(3000)), groups=("XYZ Collaboration",))


def listing(title=TITLE, **more):
    usual = {"source": "", "authors": TEAM, "year": 2019, "venue": "Journal of Data Systems"}
    return Listing(title=title, **(usual | more))


def works(together=(), apart=(), **listings):
    records = {key: match_record(each) for key, each in listings.items()}
    return " ".join(map("".join, cluster(records, together=together, apart=apart)))


def test_a_doi_joins_listings_whatever_its_case():
    wos = listing(source="wos", doi="10.5555/AB1", year=2016)
    assert works(a=wos, b=listing(source="scopus", doi="10.5555/ab1")) == "ab"


def test_a_listing_without_a_doi_does_not_bridge_two_dois():
    assert works(a=listing(doi="10.1/a"), b=listing(), c=listing(doi="10.1/c")) == "ab c"


def test_a_preprint_does_not_bridge_a_conference_paper_and_its_journal_version():
    talk = listing(venue="Conference on Storage", year=2017)
    preprint = listing(venue="CoRR", year=2018)
    assert works(a=talk, b=preprint, c=listing()) == "a bc"


def test_a_listing_without_a_year_does_not_bridge_two_editions():
    assert works(a=listing(year=2010), b=listing(year=None), c=listing()).count(" ") == 1


def test_a_books_doi_does_not_join_its_chapters():
    doi = "10.1/book"
    found = works(
        a=listing("", doi=doi),
        b=listing("Roots and shoots", doi=doi),
        c=listing("The flowering of grasses", doi=doi),
        d=listing("The Flowering of Grasses.", doi=doi),
    )
    assert found == "ab cd"


def test_a_supplements_doi_does_not_join_like_abstracts():
    first = listing("Outcomes of knee surgery in older men", source="x", doi="10.1/s")
    second = replace(first, title="Outcomes of hip surgery in older men")
    assert works(a=first, b=second) == "a b"
    assert works(a=first, b=replace(second, source="y", authors=byline("Hale"))) == "a b"


@pytest.mark.parametrize(
    ("preprint", "published"),
    [
        ({"versions": ("doi:10.1/a",)}, {}),
        ({"doi": "10.1101/2018.01.02.123456v2"}, {"versions": ("doi:10.1101/2018.01.02.123456",)}),
        ({"doi": "10.48550/arxiv.1801.00001"}, {"ids": ("arxiv:1801.00001",)}),
        ({"venue": "arXiv preprint arXiv:1801.00001"}, {"ids": ("arxiv:1801.00001",)}),
    ],
)
def test_an_identifier_joins_a_retitled_preprint(preprint, published):
    early = listing("Notes towards external ordering", kind=Kind.PREPRINT, year=2018, **preprint)
    assert works(a=early, b=listing(doi="10.1/a", **published)) == "ab"


def test_a_preprints_old_title_still_finds_the_work():
    early = listing("Notes towards external ordering", venue="arXiv", year=2018)
    linking = replace(early, versions=("doi:10.1/a",))
    assert works(a=early, b=linking, c=listing(doi="10.1/a")) == "abc"


def test_an_erratum_that_a_record_cites_as_its_own_stays_apart():
    paper = listing(doi="10.1/a", ids=("doi:10.1/e",))
    assert works(a=paper, b=listing(f"Erratum: {TITLE}", doi="10.1/e")) == "a b"


def test_a_key_that_two_files_both_use_joins_nothing():
    first = listing(source="bibtex", native_id="bruni2019", doi="10.1/a")
    assert works(a=first, b=replace(first, title="Roots and shoots", doi=None)) == "a b"


def test_a_cut_title_that_fits_two_papers_joins_neither():
    parts = [listing(f"{TITLE}: part {part}") for part in ("A", "B")]
    assert works(a=parts[0], b=parts[1], c=listing(f"{TITLE}…")) == "a b c"
    assert works(a=parts[0], c=listing(f"{TITLE}…")) == "ac"


def test_one_source_that_lists_two_wordings_has_two_papers():
    longer = TITLE.replace("tables", "compressed tables")
    assert works(a=listing(source="x"), b=listing(longer, source="x")) == "a b"
    assert works(a=listing(source="x"), b=listing(longer, source="y")) == "ab"


@pytest.mark.parametrize("form", ["{} ; {}", "{},{}", "{}/{}", "{} [{}]", "{} = {}"])
@pytest.mark.parametrize("titles", [(TITLE, PORTUGUESE), (PORTUGUESE, TITLE)])
def test_a_title_in_two_languages_finds_its_work_in_either(form, titles):
    both = listing(form.format(*titles), authors=byline(), venue=None)
    english, portuguese = listing(), listing(PORTUGUESE)
    assert works(a=both, b=english) == works(a=both, b=portuguese) == "ab"
    assert works(a=both, b=english, c=portuguese) == "abc"
    assert works(a=both, b=replace(portuguese, year=2015)) == "a b"
    assert works(a=both, b=listing(doi="10.1/en"), c=replace(portuguese, doi="10.1/pt")) != "abc"


@pytest.mark.parametrize(
    "title",
    [
        "Sorting of large tables; the case for tapes and drums",
        "Costs of the input/output system in large machines",
        f"{TITLE} / Universidade de Lisboa",
    ],
)
def test_a_subtitle_is_no_translation(title):
    assert not match_record(listing(title)).parallel


def test_lost_spaces_do_not_make_a_listing_ambiguous():
    run_together = listing(TITLE.replace("large tables", "largetables"))
    sibling = listing(TITLE.replace("shared", "shared magnetic"), year=2018, venue="Other")
    bare = listing(authors=byline(), venue=None)
    assert works(a=bare, b=run_together, c=sibling) == "ab c"


def test_a_line_break_printed_as_an_escape_is_a_space():
    late = listing(TITLE.replace(" with", "\\n with"), venue="arXiv", year=2022)
    assert works(a=late, b=listing()) == "ab"
    assert match_record(listing("Masses of $\\nu$ states")).title == "masses nu states"


def test_a_talk_is_not_the_article_that_adds_a_subtitle_and_changes_the_team():
    talk = listing(venue="University Repository")
    article = listing(f"{TITLE}: theory and strategies", authors=byline("Bruni"))
    unsigned = replace(article, authors=byline(), venue=None)
    assert works(a=talk, b=article, c=unsigned) == "a bc"
    assert works(a=replace(talk, venue=None), b=article) == "a b"
    assert works(a=talk, b=replace(article, authors=TEAM)) == "ab"


def test_an_editors_editorials_of_one_year_stay_apart():
    one = listing("Editorial", source="x")
    assert works(a=one, b=replace(one, native_id="2")) == "a b"
    placed = replace(one, volume="4", pages="17-18")
    assert works(a=placed, b=replace(placed, source="y", pages="95")) == "a b"
    assert works(a=placed, b=replace(placed, source="y", pages="17")) == "ab"


def test_a_collaborations_papers_differ_by_any_word():
    title = "Search for {}resonances decaying to top quarks in proton-proton collisions at 13 TeV"
    plain, heavy = (listing(title.format(word), authors=THOUSANDS) for word in ("", "heavy "))
    by_group = replace(plain, authors=AuthorList(groups=("The XYZ collaboration",)))
    by_rival = replace(plain, authors=AuthorList(groups=("UVW Collaboration",)))
    assert works(a=plain, b=heavy, c=by_group, d=by_rival) == "ac b d"


def test_thousands_of_profiles_list_one_work():
    one = match_record(listing(source="scholar"))
    copies = {str(n): structs.replace(one, native_id=f"scholar:{n}") for n in range(3000)}
    assert len(cluster(copies)) == 1
    assert (
        len(cluster({key: structs.replace(s, ids=("pmid:1",)) for key, s in copies.items()})) == 1
    )


def test_decisions_outrank_identifiers():
    a, other = listing(doi="10.1/a"), listing("Roots and shoots", doi="10.1/b")
    assert works(a=a, b=a, apart=[("b", "a")]) == "a b"
    assert works(a=a, b=a, c=other, together=[("c", "b")]) == "abc"
    assert works(a=a, b=a, c=a, apart=[("a", "b"), ("a", "c")]) == "a bc"
    assert works(a=a, together=[("a", "gone")], apart=[("a", "a")]) == "a"


def test_later_copies_of_merged_listings_join_the_merged_work():
    rows = {"a": listing(), "b": listing("Roots and shoots of winter wheat")}
    copies = {"c": replace(rows["a"], source="scholar"), "d": replace(rows["b"], source="scholar")}
    assert works(**rows, **copies, together=[("a", "b")]) == "abcd"


def test_apart_wins_where_decisions_contradict():
    a = listing()
    assert works(a=a, b=a, c=a, together=[("a", "b"), ("b", "c")], apart=[("a", "c")]) == "ab c"


TITLES = [TITLE, f"{TITLE}: part II", f"{TITLE[:40]}…", TITLE.replace("disks", "tapes")]
TITLES += [PORTUGUESE, f"{TITLE} ; {PORTUGUESE}", f"{PORTUGUESE},{TITLE}"]
TITLES += [TITLE.replace("Sorting", "Sortng"), f"Erratum: {TITLE}", "Editorial", "Roots", ""]
LISTINGS = st.builds(
    Listing,
    source=st.sampled_from("xy"),
    title=st.sampled_from(TITLES),
    authors=st.sampled_from([TEAM, TEAM, byline("Bruni", cut=True), byline("Hale"), byline()]),
    native_id=st.sampled_from([None, None, "1", "2", "3", "4", "5"]),
    year=st.sampled_from([None, 2019, 2019, 2020]),
    venue=st.sampled_from([None, "J Data Syst", "arXiv", "Storage Conference"]),
    doi=st.sampled_from([None, None, None, "10.1/a", "10.1/b", "10.1101/1"]),
    versions=st.sampled_from([(), (), (), ("doi:10.1/a",), ("arxiv:1801.00001",)]),
)


def components(records, together):
    home = {key: {key} for key in records}
    links = [
        (a, b)
        for a, b in combinations(records, 2)
        if blocking_keys(records[a]) & blocking_keys(records[b]) and linked(records[a], records[b])
    ]
    for a, b in links + together:
        merged = home[a] | home[b]
        home.update(dict.fromkeys(merged, merged))
    return sorted({tuple(sorted(keys)) for keys in home.values()})


@settings(max_examples=200)
@given(st.lists(LISTINGS, min_size=2, max_size=9), st.data())
def test_order_and_other_components_make_no_difference(listings, data):
    listings += data.draw(st.lists(st.sampled_from(listings), max_size=4))
    records = {f"k{n}": match_record(each) for n, each in enumerate(listings)}
    key = st.sampled_from(list(records))
    together, apart = (data.draw(st.lists(st.tuples(key, key), max_size=n)) for n in (2, 3))
    whole = cluster(records, together=together, apart=apart)

    shuffled = {key: records[key] for key in data.draw(st.permutations(list(records)))}
    flipped = [[(b, a) for a, b in reversed(decisions)] for decisions in (together, apart)]
    assert cluster(shuffled, together=flipped[0], apart=flipped[1]) == whole

    parts = components(records, together)
    chosen = data.draw(st.lists(st.sampled_from(parts), unique=True))
    for keys in [*parts, sum(chosen, ())]:
        found = cluster({key: records[key] for key in keys}, together=together, apart=apart)
        assert found == [work for work in whole if work[0] in keys]
    assert not any({a, b} <= set(work) for a, b in apart if a != b for work in whole)


@settings(max_examples=200)
@given(LISTINGS, LISTINGS)
def test_linked_is_symmetric(a, b):
    assert linked(match_record(a), match_record(b)) == linked(match_record(b), match_record(a))


@given(st.text(), st.text(), st.text())
def test_any_text_can_be_matched(title, family, venue):
    s = match_record(listing(title, authors=byline(family), venue=venue, doi="10.1/a"))
    assert "doi:10.1/a" in blocking_keys(s)
    assert cluster({"a": s, "b": s, "c": structs.replace(s, doi="", ids=())})[0][:2] == ("a", "b")


def test_a_match_record_is_small_and_survives_storage():
    s = match_record(listing(authors=THOUSANDS, doi="10.1/a"))
    stored = msgspec.json.encode(s)
    assert len(stored) < 1000
    assert msgspec.json.decode(stored, type=MatchRecord) == s


@pytest.mark.parametrize(
    "copy",
    [
        listing(TITLE.replace("Sorting", "Sortng"), authors=byline("Bruni", cut=True)),
        listing(TITLE.replace("memory", "memroy"), authors=byline("Bruni", cut=True)),
        listing(TITLE[:30] + "…", year=None),
        listing(TITLE[:30] + "…", authors=byline("Fermo", "Dalla", "Bruni")),
        listing(authors=byline(), year=None),
    ],
)
def test_a_damaged_copy_shares_a_key(copy):
    assert blocking_keys(match_record(copy)) & blocking_keys(match_record(listing()))


def test_a_main_title_shares_a_key_with_the_whole():
    short, long = (listing(t, authors=byline("Bruni")) for t in ("Quill", f"Quill: {TITLE}"))
    assert blocking_keys(match_record(short)) & blocking_keys(match_record(long))


def test_titles_that_open_alike_are_compared_only_with_their_copies(monkeypatch):
    rng, compared = random.Random(0), []
    stock = "Measurement of the differential production cross section of {} in pp collisions"
    subjects = ["".join(rng.choices(ascii_lowercase, k=9)) for _ in range(200)]
    typos = [subject[:2] + subject[3:] for subject in subjects[:20]]
    records = {
        f"{number:03}": match_record(listing(stock.format(subject), authors=THOUSANDS))
        for number, subject in enumerate(subjects + typos)
    }
    monkeypatch.setattr(
        clustering, "resemblance", lambda *pair: compared.append(pair) or resemblance(*pair)
    )
    merged = [work for work in cluster(records) if len(work) > 1]
    assert merged == [(f"{number:03}", f"{200 + number}") for number in range(20)]
    assert len(compared) < 40


SEARCH = "Search for long lived particles with jets in collisions at 13 TeV with the CMS detector"


@pytest.mark.parametrize(
    ("printed", "damaged"),
    [("13 TeV", "TeV"), ("long lived particles", "longlivedparticles"), ("detector", "det")],
)
def test_a_collaborations_title_matches_a_copy_that_lost_a_number_spaces_or_its_end(
    printed, damaged
):
    copy = listing(SEARCH.replace(printed, damaged), authors=THOUSANDS, source="scholar")
    records = {"a": match_record(listing(SEARCH, authors=THOUSANDS)), "b": match_record(copy)}
    assert len(cluster(records)) == 1


def test_the_index_finds_the_same_pairs_among_a_collaborations_titles():
    rng = random.Random(0)
    words = ["jets", "photons", "fotons", "gluons", "13", "dark matter", "darkmatter", ": a review"]
    records = [
        match_record(listing(f"{TITLE} of {' '.join(rng.sample(words, n % 4))}", authors=THOUSANDS))
        for n in range(80)
    ]
    every = combinations(range(len(records)), 2)
    assert pairs_in(records) == {
        (a, b) for a, b in every if worth_comparing(records[a], records[b])
    }


@given(st.lists(LISTINGS, min_size=9, max_size=14), st.randoms(use_true_random=False))
def test_the_index_of_a_crowd_finds_just_the_pairs_that_are_worth_comparing(listings, rng):
    words = ["wheat", "barley", "barly", "13", "8", "summer rain", "summerrain", "tundra soils"]
    titles = (f"{TITLE} of the northern coast {' '.join(rng.sample(words, 2))}" for _ in listings)
    records = [match_record(replace(a, title=b)) for a, b in zip(listings, titles, strict=True)]
    every = combinations(range(len(records)), 2)
    expected = {(a, b) for a, b in every if worth_comparing(records[a], records[b])}
    crowd = Crowd(records)
    near = {(a, b) for a, record in enumerate(records) for b in crowd.near(record) if a < b}
    assert pairs_in(records) == near == expected


def test_stock_titles_share_no_key():
    stock = "Search for {} in proton-proton collisions at 13 TeV with the XYZ detector"
    papers = [listing(stock.format(t), authors=THOUSANDS) for t in ("dark matter", "axions")]
    papers += [listing("Editorial", year=2018), listing("Editorial")]
    papers += [listing("Editorial", authors=byline("Hale")), listing("Editorial", authors=byline())]
    for a, b in combinations(papers, 2):
        assert not blocking_keys(match_record(a)) & blocking_keys(match_record(b))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"venue": "arXiv e-prints"}, True),
        ({"venue": "CoRR"}, True),
        ({"venue": None, "doi": "10.1101/2020.01.02.123456"}, True),
        ({"venue": "SSRN Electronic Journal", "doi": "10.2139/ssrn.1"}, True),
        ({"kind": Kind.PREPRINT}, True),
        ({"venue": "Genome Research", "doi": "10.1101/gr.123456"}, False),
        ({"venue": "Corr. Sci."}, False),
        ({"ids": ("arxiv:1801.00001",)}, False),
    ],
)
def test_is_preprint(fields, expected):
    assert is_preprint(listing(**fields)) == expected


@pytest.mark.parametrize(
    ("title", "flag", "retracted", "notice"),
    [
        (TITLE, True, True, False),
        (f"RETRACTED: {TITLE}", False, True, False),
        (f"[Retracted] {TITLE}", False, True, False),
        (f"{TITLE} (Retracted article. See vol. 3, pg. 7, 2021)", False, True, False),
        (f"Retraction Note: {TITLE}", True, False, True),
        (f"{TITLE} (Retraction of Vol 3, Pg 7, 2019)", False, False, True),
        ("Retracted papers and their citations", False, False, False),
        ("RETRACTED PAPERS AND THEIR CITATIONS", False, False, False),
        ("Retraction of the eyelid after surgery", False, False, False),
    ],
)
def test_retractions(title, flag, retracted, notice):
    each = listing(title, retracted=flag)
    assert (looks_retracted(each), is_retraction_notice(each)) == (retracted, notice)
