from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.names.folding import fold, words
from byline.names.parsing import Name, _parse_any, _parse_plain, parse_name

READINGS = """
Ada Bruni = Ada | Bruni
AM Turing = AM | Turing
A.M. Turing = A.M. | Turing
A.M.Turing = A.M. | Turing
J von Neumann = J | von Neumann
J.-P. Serre = J.-P. | Serre
Serre J-P = J-P | Serre
Serre J.-P. = J.-P. | Serre
Rossi A = A | Rossi
Rossi AB = AB | Rossi
Rossi A. B. = A. B. | Rossi
Rossi ABC = ABC | Rossi
ROSSI AB = AB | ROSSI
ROSSI, A. = A. | ROSSI
ROSSI Mario = Mario | ROSSI
Mario ROSSI = Mario | ROSSI
Mario A. ROSSI = Mario A. | ROSSI
ROSSI Mario A. = Mario A. | ROSSI
ZWEIG Anna = Anna | ZWEIG
MEI-LING HSU = MEI-LING | HSU
MARIO ROSSI = MARIO | ROSSI
DE LUCA Maria Pia = Maria Pia | DE LUCA
Maria Pia DE LUCA = Maria Pia | DE LUCA
DE LUCA M = M | DE LUCA
M DE LUCA = M | DE LUCA
AM TURING = AM | TURING
SON J = J | SON
LI X = X | LI
LI XY = XY | LI
X LI = X | LI
XY LI = XY | LI
JH KIM = JH | KIM
KIM JH = JH | KIM
J DOE = J | DOE
WANG LI = WANG | LI
JUN MA = JUN | MA
JOHN DOE = JOHN | DOE
ADA BRUNI = ADA | BRUNI
SMITH MA = MA | SMITH
MA Smith = MA | Smith
HO Kim = HO | Kim
LI Wei = Wei | LI
Xiaobo LI = Xiaobo | LI
Minsu KIM = Minsu | KIM
CAR Hoare = CAR | Hoare
ACPLF de Carvalho = ACPLF | de Carvalho
WMP van der Berg = WMP | van der Berg
van der Berg WMP = WMP | van der Berg
van der Berg, W. = W. | van der Berg
van der Berg = | van der Berg
Berg, Wim van der = Wim | van der Berg
M Castelo Branco = M | Castelo Branco
J. Robin Marsh = J. Robin | Marsh
Luis García Márquez = Luis | García Márquez
José Ortega y Gasset = José | Ortega y Gasset
Van Morris = Van | Morris
Minh Van Nguyen = Minh Van | Nguyen
Jong Do Kim = Jong Do | Kim
Anne St. Clair = Anne | St. Clair
bin liu = bin | liu
mark s. drew = mark s. | drew
Yu. V. Petrov = Yu. V. | Petrov
Petrov Yu.V. = Yu.V. | Petrov
John Smith Jr. = John | Smith | Jr.
John Smith, Jr. = John | Smith | Jr.
Smith, John, Jr. = John | Smith | Jr.
Smith, Jr., John = John | Smith | Jr.
Smith Jr., John = John | Smith | Jr.
Smith JA Jr = JA | Smith | Jr
Smith JA 3rd = JA | Smith | 3rd
H Dale III = H | Dale | III
John Smith IV = John | Smith | IV
Petrov IV = IV | Petrov
Petrov, IV = IV | Petrov
Smith JR = JR | Smith
SMITH, JR = JR | SMITH
Naoki Ii = Naoki | Ii
Prof. Dr. rer. nat. Ada Bruni = Ada | Bruni
Prof.ssa Ada Bruni = Ada | Bruni
Dr Bruni = | Bruni
Dr.-Ing. Ada Bruni = Ada | Bruni
Bruni, Dr. Ada = Ada | Bruni
DR Cox = DR | Cox
M.S. Kim = M.S. | Kim
Ada Bruni, PhD = Ada | Bruni
Ada Bruni Ph.D. = Ada | Bruni
Ada Bruni, MD = Ada | Bruni
Ada Bruni, M.D., Ph.D. = Ada | Bruni
Ada M. Bruni MD = Ada M. | Bruni
Ada Bruni, MD, MPH = Ada | Bruni
Ada Bruni, MD PhD = Ada | Bruni
Bruni, Ada, MD = Ada | Bruni
Bruni, MD = MD | Bruni
Bruni MD = MD | Bruni
van Dijk, MD = MD | van Dijk
García López, MD = MD | García López
Castelo Branco, M.A. = M.A. | Castelo Branco
Castelo Branco MA = MA | Castelo Branco
Md. Rafiq Islam = Md. Rafiq | Islam
Wei Wang 0012 = Wei | Wang
Wei Wang (王伟) = Wei | Wang | (王伟)
Yuan (Peter) Chen = Yuan (Peter) | Chen
Иванов И.П. = И.П. | Иванов
ИП Иванов = ИП | Иванов
Иванов Иван Петрович = Иван Петрович | Иванов
Иван Петрович Иванов = Иван Петрович | Иванов
Νίκος Παππάς = Νίκος | Παππάς
محمد حسن = محمد | حسن
山田 太郎 = 太郎 | 山田
王伟 = | 王伟
Suharto = | Suharto
Suharto, = | Suharto
"""


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_reading(line):
    printed, parts = line.split(" = ")
    assert parse_name(printed) == Name(*(part.strip() for part in parts.split("|")))


def test_prints_the_given_name_first():
    assert str(parse_name(" Smith,\u00a0 John A.,  Jr. ")) == "John A. Smith Jr."


@pytest.mark.parametrize("text", ["", " ", ",", " , , "])
def test_nothing_gives_an_empty_name(text):
    assert parse_name(text) == Name("", "")


TOKENS = ["Ada", "BRUNI", "A.", "AB", "de", "Van", "Jr.", "III", "LI", "J.-P.", "Pérez", "y", ","]


@given(st.lists(st.sampled_from(TOKENS), max_size=6))
def test_no_part_of_a_name_is_lost(tokens):
    text = " ".join(tokens)
    assert sorted(words(str(parse_name(text)))) == sorted(words(text))


@given(st.text(max_size=30))
def test_any_text_is_read_and_a_given_name_never_stands_alone(text):
    name = parse_name(text)
    assert name.family or not name.given


def test_folding():
    assert words("Dall’Aglio-Müller") == ["dallaglio", "muller"]
    assert fold("Niccolo\u0300  Fer\u00admo") == fold("NICCOLÒ FERMO") == "niccolo fermo"


def test_the_short_cut_agrees_with_the_whole_parser():
    parts = ["Ada", "Wei", "Van", "Prof", "Jr", "Ms", "A", "A.", "M.D.", "J. R.", "Ada M."]
    parts += ["AB", "LI", "MA", "MD", "DR", "JR", "II", "IV", "Kim", "Phd"]
    for first, glue, last in product(parts, [" ", ", "], parts):
        assert _parse_plain(text := first + glue + last) in (None, _parse_any(text))
