from pathlib import Path

import pytest

from byline.identity.affiliations import (
    InstitutionMatch,
    compare_institutions,
    is_comparable,
    same_institution,
)

ONE = """
Università della Calabria = University of Calabria
UNIVERSITA' DEGLI STUDI DI MILANO = Dept. of Physics, Univ. of Milan, Italy
Università dell'Aquila = University of L'Aquila
Università di Roma "La Sapienza" = Sapienza University of Rome
Alma Mater Studiorum - Università di Bologna = University of Bologna
Politecnico di Torino = Polytechnic University of Turin
TU Wien = Vienna University of Technology
TU München = Technical University of Munich
Universität zu Köln = University of Cologne
ETH Zürich = Swiss Federal Institute of Technology, Zurich
MIT = Massachusetts Institute of Technology
CSAIL, MIT = Massachusetts Institute of Technology
EPFL = École Polytechnique Fédérale de Lausanne
CNR = Consiglio Nazionale delle Ricerche
UC Davis = University of California, Davis
UCLA = University of California, Los Angeles
University of California at Davis = University of California, Davis, CA, USA
Georgia Tech = Georgia Institute of Technology
Optics Group of the University of Bonn = Universität Bonn
UniBo = Università di Bologna
Stanford = Stanford University
Acme Robotics, Lyon, France = Acme Robotics
Oxford University = University of Oxford
Visual Lab at Tongji University = Tongji University, China
"""
TWO = """
University of Michigan = Michigan State University
University of Pennsylvania = Pennsylvania State University
University of Vienna = TU Wien
University of Vienna = Medical University of Vienna
University of Milan = University of Milano-Bicocca
Università di Torino = Politecnico di Torino
University of Washington = Washington University
University of York = New York University
University of California, Davis = University of California, Berkeley
UC Davis = University of California, Irvine
Institute of Physics, University of Graz = Institute of Physics, University of Bern
Department of Physics = Department of Physics
Department of Physics, Italy = Department of Chemistry, Italy
University of Pisa = Scuola Normale Superiore, Pisa, Italy
Acme Robotics, Lyon, France = Borel Optics, Lyon, France
Medical University, Graz = Medical University, Sofia
Acme Research, Austin, TX, USA = Borel Research, Reno, NV, USA
Acme Research, USA = Borel Research, USA
Institute of Botany, Prague = Institute of Botany, Beijing
UNIST = Stanford University
Texas Tech = University of Texas
MIT = Monash University
University = University
 = University of Pisa
"""


@pytest.mark.parametrize("line", ONE.strip().splitlines())
def test_one_institution(line):
    a, b = line.split(" = ")
    assert same_institution(a, b)
    assert same_institution(b, a)


@pytest.mark.parametrize("line", TWO.strip().splitlines())
def test_two_institutions(line):
    a, b = line.split(" = ")
    assert not same_institution(a, b)
    assert not same_institution(b, a)


@pytest.mark.parametrize(("sign", "shared"), [(" = ", True), (" # ", False)])
def test_colleagues_are_told_from_strangers_in_many_countries(sign, shared):
    lines = (Path(__file__).parents[2] / "data/institution_pairs.txt").read_text("utf-8")
    pairs = [line.split(sign) for line in lines.splitlines() if sign in line]
    assert len(pairs) > 50
    wrong = [
        (a, b)
        for a, b in pairs
        if {bool(compare_institutions(a, b)), bool(compare_institutions(b, a))} != {shared}
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("IBM Research", "IBM T. J. Watson"),
        ("University of Jena", "Friedrich Schiller University Jena"),
        ("Harvard Medical School", "Harvard University"),
        ("University of Pisa, ror.org/0abcdef12", "University of Pisa, ror.org/0ghijkl34"),
    ],
)
def test_a_near_match_is_no_evidence_of_identity(a, b):
    assert compare_institutions(a, b) is InstitutionMatch.POSSIBLE
    assert not same_institution(a, b)


def test_a_shared_ror_id_decides():
    assert same_institution("Old Name (https://ror.org/0abcdef12)", "New Name, 0abcdef12")


@pytest.mark.parametrize(
    "text", ["", "N/A", "TBD", "Italy", "Department of Physics", "ror:0abcdef12", "جامعة ما"]
)
def test_text_that_names_no_institution_cannot_be_compared(text):
    assert not is_comparable(text)
