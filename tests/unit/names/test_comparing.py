from itertools import product

import pytest

from byline.names.comparing import blocking_keys, compatible, family_key, fit
from byline.names.parsing import Name, parse_name

ALIKE = """
AM Turing = Alan Mathison Turing
A Turing = Turing, Alan M.
AM Turing = Alan Turing
Ada M. Bruni = Ada Maria Bruni
BRUNI, ADA = Ada Bruni
BRUNI, ADA = A. Bruni
ADA BRUNI = Ada M. Bruni
ADA BRUNI = AM Bruni
Bruni = Ada Bruni
Niccolo Fermo = Niccolò Fermo
Jürgen Müller = Juergen Mueller
J Muller = J Müller
Søren Kjær = Soeren Kjaer
J.-P. Serre = Jean-Pierre Serre
JP Serre = Jean Pierre Serre
Xiao-Bo Lin = Xiaobo Lin
XB Lin = Xiaobo Lin
X.-B. Lin = Xiaobo Lin
Heui-Seok Lim = Heuiseok Lim
Grace Mei-Ling Hsu = Mei-Ling Hsu
Yan Lü = Yan Lv
WANG LI = Li Wang
Rossi Mario = Mario Rossi
Rossi Mario = Mario A. Rossi
De Luca Maria = Maria De Luca
Nguyen Van Minh = Van Minh Nguyen
J von Neumann = Neumann, John
M De Luca = Maria Deluca
K O'Neil = Kate ONeil
L García = Luis García Márquez
LG Márquez = García Márquez, Luis
Anna Sagvall Hein = Sågvall Hein, Anna
Anna Sagvall = Anna Sagvall Hein
D Foreman-Mackey = Daniel Foreman Mackey
DF Mackey = Daniel Foreman-Mackey
Dan Foreman-Mackey = Daniel Foreman-Mackey
J. Robin Marsh = Robin Marsh
Bill Marsh = William Marsh
Sergey Petrovsky = Sergei Petrovskii
Yu. V. Petrov = Yuri Petrov
Иванов И.П. = Ivan Ivanov
王伟 = Wei Wang
John Smith Jr. = John Smith
Wei Wang 0001 = Wei Wang
"""
APART = """
Xia Lin = Xun Lin
Xia Lin = Xiaobo Lin
Xiao Lin = Xiao-Bo Lin
Xiao-Yu Lin = Xiaobo Lin
Xuefeng Li = Xufeng Li
LIN, XIA = Xun Lin
BRUNI, ADA = Anna Bruni
X.-Y. Lin = Xiaobo Lin
Young Jin Kim = Jin Kim
SON J = MORRISON J
J Xu = J Xue
J Yun = J Yuen
AM Turing = AB Turing
AM Turing = MA Turing
A Turing = B Turing
Ada Maria Bruni = Ada Marta Bruni
Ada Maria Bruni = Maria Bruni
Daniel Rossi = Daniela Rossi
Mario Rossi = Maria Rossi
Michael Novak = Michal Novak
Jean-Pierre Serre = Jean-Paul Serre
Ana García López = Ana Pérez López
Ana García López = Ana García Pérez
García López, Ana = Ana Maria Lopez
M De Luca = M Di Luca
J van Dijk = J van Dam
Li Wang = W Li
Wei Li Wang = Wei Li
John Smith Jr. = John Smith Sr.
Jan Sen = Jansen
王伟 = 王薇
"""


def pair(line):
    return [parse_name(text) for text in line.split(" = ")]


@pytest.mark.parametrize("line", ALIKE.strip().splitlines())
def test_one_person(line):
    a, b = pair(line)
    assert compatible(a, b)
    assert blocking_keys(a) & blocking_keys(b)


@pytest.mark.parametrize("line", APART.strip().splitlines())
def test_two_people(line):
    assert not compatible(*pair(line))


def test_every_name_fits_itself_and_order_does_not_matter():
    names = {name for line in (ALIKE + APART).splitlines() if line for name in pair(line)}
    assert all(compatible(name, name) for name in names)
    assert [(a, b) for a, b in product(names, names) if fit(a, b) != fit(b, a)] == []


def test_an_empty_name_is_nobody():
    assert not compatible(Name("", ""), Name("", ""))
    assert not compatible(Name("", "?"), Name("Ada", "Bruni"))


def test_fuller_agreement_ranks_higher():
    person = parse_name("Ada Maria Bruni")
    printed = ["Ada Maria Bruni", "Ada M Bruni", "Ada Bruni", "AM Bruni", "A Bruni", "Bruni"]
    fits = [fit(person, parse_name(text)) for text in printed]
    assert fits == sorted(set(fits), reverse=True)


def test_family_key():
    assert (
        family_key(parse_name("J von Neumann"))
        == family_key(parse_name("NEUMANN, J."))
        == "neumann"
    )
