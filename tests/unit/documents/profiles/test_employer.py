import pytest

from byline.documents.profiles import Profile, ProfileDetail, read_profile
from byline.documents.profiles.institution_names import fits_host, institution_names
from byline.documents.profiles.site import SiteAffiliations, SiteName, read_site_name

TOP = "<title>Ada Bruni</title><h1>Ada Bruni</h1>"


def university(body, url=""):
    found = read_profile(TOP + body, url).university
    return found and found.value


@pytest.mark.parametrize(
    "name",
    [
        "University of California, San Diego",
        "University of Illinois at Urbana-Champaign",
        "University of Wisconsin - Madison",
        "University of North Carolina at Chapel Hill",
        "University of Notre Dame",
        "University of Science and Technology of China",
        "Hong Kong University of Science and Technology",
        "Singapore Management University",
        "Washington University in St. Louis",
        "Texas A&M University",
        "University College London",
        "King's College London",
        "KTH Royal Institute of Technology",
        "Indian Institute of Technology Bombay",
        "Indian Institute of Space Science and Technology",
        "Chinese Academy of Sciences",
        "Università degli Studi di Padova",
        "Technische Universität München",
        "Humboldt-Universität zu Berlin",
        "Universidade Federal do Rio de Janeiro",
        "Université Paris-Saclay",
        "Prifysgol Bangor",
        "Universitatea Politehnica Timisoara",
        "İstanbul Teknik Üniversitesi",
        "École Polytechnique Fédérale de Lausanne",
        "ETH Zurich",
    ],
)
def test_a_name_is_read_whole(name):
    for line in (f"Department of Physics, {name}, since 2019", f"a lecturer at the {name}."):
        assert [each.text for each in institution_names(line)] == [name]


@pytest.mark.parametrize(
    "name",
    [
        "Université Paris Cité",
        "Université libre de Bruxelles",
        "Université du Québec à Montréal",
        "Beijing University of Posts and Telecommunications",
        "University of Chinese Academy of Sciences",
        "Universidad Carlos III de Madrid",
        "University of Naples Federico II",
        "Mohamed bin Zayed University of Artificial Intelligence",
        "Indiana University Bloomington",
        "Harvard Business School",
    ],
)
def test_a_sentence_shows_where_an_unusual_name_ends(name):
    assert university(f"<p>I am a professor at the {name} and a keen cyclist.") == name


@pytest.mark.parametrize("line", ["12 University Avenue", "Oxford University Press", "University"])
def test_a_street_or_a_publisher_is_no_institution(line):
    assert institution_names(line) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>I was a lecturer at Yale University. I am now a reader at Rice University.", "Rice"),
        ("<p>Before joining Rice University, I was a postdoc at Yale University.", "Rice"),
        ("<p>Professor<br>Rice University<h2>Talks</h2><li>Salt routes, Yale University", "Rice"),
        ("<p>Ph.D. student<br>Yale University<p>I have moved to Rice University.", "Rice"),
        (
            "<h2>CV</h2><li>2019-present Reader, Rice University<li>2015-2019 Yale University",
            "Rice",
        ),
        ("<p>I received my PhD from Yale University in 2009.", None),
        ("<h2>Education</h2><p>Yale University<br>Ph.D. in History", None),
        ("<p>I am a member of the Chinese Academy of Sciences.", None),
        ("<p>I am working with Wei Zhang on salt.", None),
        ("<p>Yale University<br>Rice University", None),
    ],
)
def test_only_a_present_post_gives_the_university(body, expected):
    assert university(body) == (expected and f"{expected} University")


def test_a_company_is_an_employer_and_an_institute_gives_way_to_its_university():
    assert university("<p>I am a research scientist at Acme Robotics.") == "Acme Robotics"
    both = "<p>Postdoc<br>Rice University<p>I am a postdoc at the Baker Institute."
    assert university(both) == "Rice University"


def test_the_host_decides_between_two_universities():
    assert (
        university("<p>Yale University<br>Rice University", "//cs.rice.edu/") == "Rice University"
    )
    assert fits_host("University of California, Irvine", "https://www.ics.uci.edu/~ada")
    assert fits_host("University of Oxford", "https://www.cs.ox.ac.uk/")
    assert not fits_host("Colorado State University", "https://cs.rice.edu/")


def person(institution=None, unit=None, stated=False):
    details = (value and ProfileDetail(value, value, stated) for value in (unit, institution))
    return Profile(None, None, *details)


def agreed(people, name=None):
    site = SiteAffiliations("http://127.0.0.1/", name or SiteName(), people)
    return [
        tuple(detail and detail.value for detail in (each.university, each.affiliation))
        for each in map(site.applied_to, people)
    ]


def test_a_sites_people_agree_unless_a_page_states_another_employer():
    people = [
        person("Rice University", "Department of Computer Science"),
        person("Rice University", "Computer Science Department"),
        person("RICE UNIVERSITY", "CS Dept."),
        person("Rice University", "Vision Lab", stated=True),
        person("Yale University", "Department of Music"),
        person(),
        person("Acme Robotics", stated=True),
    ]
    usual = ("Rice University", "Department of Computer Science")
    assert agreed(people) == [*[usual] * 6, ("Acme Robotics", None)]


def test_a_schools_start_page_names_those_without_a_department():
    name = read_site_name("<title>School of Arts | Rice University</title>", "http://127.0.0.1/")
    people = [*[person(unit="Department of Music")] * 2, person(unit="Sound Lab")]
    assert agreed(people, name) == [
        *[("Rice University", "Department of Music")] * 2,
        ("Rice University", "School of Arts"),
    ]


def test_nothing_is_imposed_on_people_from_many_places():
    people = [person("Rice University"), person("Yale University"), person()]
    assert agreed(people) == [("Rice University", None), ("Yale University", None), (None, None)]
