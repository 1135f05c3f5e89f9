"""Pairs on which a person's count of papers turns, as an index and Google Scholar list them."""

import pytest

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import match_record
from byline.records import Kind, Listing
from byline.sources.author_lists import author_list

T = "Drought tolerance of winter wheat under elevated ozone"


def indexed(title=T, by="Ada Bruni;Carlo Dalla;Eva Fermo", **more):
    usual = {"source": "openalex", "year": 2019, "venue": "Journal of Experimental Botany"}
    return Listing(title=title, authors=author_list(by.split(";")), **usual | more)


def scholar(title=T, by="A Bruni;C Dalla;E Fermo", **more):
    return indexed(title, by, **{"source": "scholar"} | more)


ONE_WORK = [
    (indexed(), scholar(T.replace("elevated ", ""))),
    (indexed(), scholar(venue="Journal of experimental …")),
    (
        indexed(T + " in the Po valley: evidence from twelve seasons of field trials"),
        scholar(T + " in the Po valley: evid…"),
    ),
    (
        indexed(year=2018, doi="10.1/a", volume="71", pages="100-110"),
        scholar(year=2020, volume="71", pages="100-110"),
    ),
    (indexed(year=2018, doi="10.1/a"), scholar(venue=None)),
    (
        indexed(year=2018, venue="Proceedings of the National Academy of Sciences"),
        scholar(venue="PNAS"),
    ),
    (indexed(year=2018, venue="Physical Review Letters"), scholar(venue="Phys. Rev. Lett.")),
    (
        indexed(year=2018, venue="Monthly Notices of the Royal Astronomical Society"),
        scholar(venue="MNRAS"),
    ),
    (
        indexed(venue="Lecture Notes in Computer Science", kind=Kind.CHAPTER, doi="10.1/a"),
        scholar(venue="European Conference on Computer Vision"),
    ),
    (
        indexed(venue="Lecture Notes in Computer Science", kind=Kind.CHAPTER, doi="10.1/a"),
        scholar(venue="ECCV (3)", kind=Kind.CONFERENCE, source="dblp"),
    ),
    (
        indexed(
            venue="Lecture Notes in Computer Science",
            kind=Kind.CHAPTER,
            doi="10.1/a",
            year=2020,
            pages="101-115",
        ),
        scholar(venue="International Workshop on Algorithms", pages="101-115"),
    ),
    (
        indexed(
            venue="Proceedings of the AAAI Conference on Artificial Intelligence",
            kind=Kind.CONFERENCE,
            year=2020,
            pages="101-115",
        ),
        scholar(venue="AAAI", pages="101-115"),
    ),
    (
        indexed(venue="Proceedings of the VLDB Endowment", kind=Kind.ARTICLE),
        scholar(venue="VLDB Conference"),
    ),
    (
        indexed(
            venue="ACM Transactions on Graphics", kind=Kind.ARTICLE, volume="38", pages="101-112"
        ),
        scholar(venue="SIGGRAPH Conference", volume="38", pages="101-112"),
    ),
    (
        indexed(kind=Kind.ARTICLE),
        indexed(source="scopus", kind=Kind.CONFERENCE, venue="J. Exp. Bot."),
    ),
    (indexed("[" + T + "]", source="europepmc"), indexed()),
    (indexed(T.upper(), "Bruni, A;Dalla, C;Fermo, E", source="wos", venue="J EXP BOT"), indexed()),
    (
        indexed(doi="10.1002/anie.201900001", venue="Angewandte Chemie International Edition"),
        indexed(doi="10.1002/ange.201900001", venue="Angewandte Chemie"),
    ),
    (
        indexed(
            doi="10.1002/14651858.cd001234.pub2", venue="Cochrane Database of Systematic Reviews"
        ),
        scholar(venue="Cochrane database of systematic reviews"),
    ),
    (
        indexed(doi="10.1/a"),
        indexed(
            doi="10.5281/zenodo.1234",
            venue="Zenodo (CERN European Organization for Nuclear Research)",
            kind=Kind.ARTICLE,
        ),
    ),
    (
        indexed(doi="10.1/a"),
        indexed(
            doi="10.3929/ethz-b-000123",
            venue="Repository for Publications and Research Data (ETH Zurich)",
            kind=Kind.ARTICLE,
        ),
    ),
    (indexed(doi="10.1/a"), indexed(doi="10.13140/rg.2.2.1234.5678", venue=None)),
    (
        indexed(doi="10.1/a"),
        indexed(venue="HAL (Le Centre pour la Communication Scientifique Directe)", year=2018),
    ),
    (
        indexed(venue="CRYPTO", kind=Kind.CONFERENCE),
        scholar(venue="Cryptology ePrint Archive", year=2018),
    ),
    (indexed(), scholar(venue="National Bureau of Economic Research", year=2016)),
    (indexed(), scholar(venue="IZA Discussion Papers", year=2016)),
    (indexed(), scholar(venue="CEPR Discussion Paper No. DP12345", year=2017)),
    (indexed(), scholar(venue="MPRA Paper", year=2017)),
    (indexed(), indexed(venue="RePEc: Research Papers in Economics", year=2017)),
    (indexed(), scholar(venue="World Bank Policy Research Working Paper", year=2017)),
    (indexed(), scholar(venue="Electronic Colloquium on Computational Complexity", year=2017)),
    (
        indexed(doi="10.5194/acp-15-1-2015", year=2015, venue="Atmospheric Chemistry and Physics"),
        indexed(
            doi="10.5194/acpd-14-100-2014",
            year=2014,
            venue="Atmospheric Chemistry and Physics Discussions",
        ),
    ),
    (
        indexed(year=2015, venue="Biogeosciences", volume="12", pages="50"),
        scholar(year=2014, venue="Biogeosciences Discussions", volume="11", pages="900"),
    ),
    (indexed(), scholar(venue="Available at SSRN 123456", year=2015)),
    (
        indexed(),
        scholar(
            "Drought tolerance of winter wheat with elevated ozone levels",
            venue="bioRxiv",
            year=2018,
        ),
    ),
    (
        indexed(by="Ada Bruni;Gil Hall;Ida Jona;Carlo Dalla;Eva Fermo;Kim Lenz"),
        scholar(venue="bioRxiv", year=2018),
    ),
    (indexed(doi="10.1111/j.1540-6261.1999.tb01.x"), indexed(doi="10.2307/2329112")),
    (indexed(doi="10.1037/0022-3514.77.6.1121"), indexed(doi="10.1037//0022-3514.77.6.1121")),
    (
        indexed(doi="10.3389/fpls.2019.001"),
        indexed(doi="10.3389/fpls.2019.001/full", source="orcid"),
    ),
    (indexed(doi="10.1007/s001"), indexed(doi="10.1007/s001.pdf", source="orcid")),
    (
        indexed(doi="10.1023/a:1001", volume="7", pages="100-110"),
        indexed(doi="10.1007/bf001", volume="7", pages="100-110", source="scopus"),
    ),
    (
        indexed("Теория упругих оболочек вращения", "Иван Петров;Олег Смирнов"),
        scholar("Теория упругих оболочек вращения", "I Petrov;O Smirnov"),
    ),
    (
        indexed(by="Ada Bruni;Carlo Dalla;GBD 2019 Collaborators"),
        scholar(by="GBD 2019 Collaborators"),
    ),
    (indexed(), scholar("[CITATION][C] " + T)),
    (indexed(), scholar("Research Article " + T)),
    (
        indexed(kind=Kind.CHAPTER, venue="Handbook of Crops"),
        scholar("Chapter 7 - " + T, venue="Handbook of Crops"),
    ),
    (
        indexed(kind=Kind.CHAPTER, venue="Handbook of Crops"),
        scholar("7 " + T, venue="Handbook of Crops"),
    ),
    (
        indexed("Chapter Six - " + T, venue="Advances in Agronomy"),
        scholar(venue="Advances in Agronomy"),
    ),
    (indexed(volume="70", pages="104512"), scholar(volume="70", pages="1-12")),
    (
        indexed(venue="Journal of High Energy Physics", volume="2019", pages="123"),
        indexed(source="inspire", venue="JHEP", volume="05", pages="123"),
    ),
    (
        indexed(venue="Journal of High Energy Physics", volume="2019", pages="123"),
        scholar(venue="Journal of High Energy Physics", volume="5", pages="1-45"),
    ),
    (indexed(volume="70", pages="S12-S19"), scholar(volume="70", pages="12-9")),
    (indexed("Editorial: " + T), scholar()),
    (
        indexed(venue="Cambridge University Press eBooks", kind=Kind.BOOK, by="Ada Bruni"),
        scholar(by="A Bruni", venue="Cambridge University Press"),
    ),
    (
        indexed(venue="Routledge eBooks", kind=Kind.BOOK, by="Ada Bruni", year=2018),
        scholar(by="A Bruni", venue="Routledge"),
    ),
    (indexed("Deep learning", venue="Nature"), scholar("Deep learning", venue="nature")),
    (indexed("Deep learning", venue="Nature", year=2018), scholar("Deep learning", venue="nature")),
    (
        indexed("Non-linear dynamics of micro-organisms in rivers"),
        scholar("Nonlinear dynamics of microorganisms in rivers"),
    ),
    (
        indexed("R&D spillovers and growth in Europe"),
        scholar("R & D spillovers and growth in Europe"),
    ),
    (
        indexed("Measurement of the $B^0 \\to K^{*0} \\mu^+ \\mu^-$ branching fraction at 13 TeV"),
        scholar("Measurement of the branching fraction at 13 TeV"),
    ),
    (
        indexed("Observation of B0→K*0μ+μ− decays at low recoil"),
        scholar("Observation of $B^0 \\rightarrow K^{*0} \\mu^+ \\mu^-$ decays at low recoil"),
    ),
    (
        indexed(volume="70", pages="100-110"),
        scholar("Trockentoleranz von Winterweizen bei erhöhtem Ozon", volume="70", pages="100-110"),
    ),
    (indexed("RETRACTED: " + T), scholar()),
    (
        indexed(kind=Kind.THESIS, venue=None, by="Ada Bruni"),
        scholar(by="A Bruni", venue="University of Padua"),
    ),
    (
        indexed("P53-dependent apoptosis in wheat roots"),
        scholar("p53-dependent apoptosis in wheat roots", venue="bioRxiv"),
    ),
    (
        indexed(T + ": study protocol for a randomised trial", venue="Trials"),
        scholar(venue="Trials"),
    ),
    (
        indexed(T + ": study protocol for a randomised trial", venue="Trials"),
        scholar(T + ": study …", venue="Trials"),
    ),
    (
        indexed("A secure key exchange for sensor networks in the field"),
        scholar(
            "A secure key exchange protocol for sensor networks in the field",
            venue="arXiv",
            year=2018,
        ),
    ),
    (
        indexed(venue="ACM Computing Surveys", volume="52", pages="1-35"),
        scholar(source="dblp", venue="ACM Comput. Surv.", volume="52", pages="45:1-45:35"),
    ),
    (
        indexed(venue="LIPIcs", pages="14"),
        scholar(source="dblp", venue="ICALP", kind=Kind.CONFERENCE, pages="14:1-14:15"),
    ),
    (
        indexed(venue="Proceedings of SPIE", volume="10702", pages="107020A"),
        scholar(
            venue="Ground-based and Airborne Instrumentation for Astronomy VII",
            volume="10702",
            pages="55-70",
        ),
    ),
    (
        indexed(
            venue="2019 IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)",
            kind=Kind.CONFERENCE,
            pages="4396-4405",
        ),
        scholar(
            venue="Proceedings of the IEEE/CVF conference on computer vision and pattern …",
            pages="4401-4410",
        ),
    ),
    (
        indexed(venue="NeurIPS", kind=Kind.CONFERENCE, source="dblp", pages="8024-8035"),
        scholar(
            venue="Advances in neural information processing systems",
            volume="32",
            pages="8026-8037",
        ),
    ),
    (
        indexed(venue="NIPS", kind=Kind.CONFERENCE, source="scopus", pages="5999-6009"),
        scholar(venue="Advances in neural information processing systems", pages="5998-6008"),
    ),
    (
        indexed(
            venue="Lecture Notes in Computer Science",
            kind=Kind.CHAPTER,
            volume="11211",
            pages="833-851",
        ),
        scholar(
            venue="Proceedings of the European conference on computer vision (ECCV)",
            pages="801-818",
        ),
    ),
    (
        indexed(venue="PLoS ONE", volume="14", pages="e0212345"),
        scholar(venue="PloS one", volume="14", pages="e212345"),
    ),
    (
        indexed(
            venue="Monthly Notices of the Royal Astronomical Society",
            volume="484",
            pages="3291-3300",
        ),
        scholar(venue="Monthly Notices of the Royal Astronomical Society", pages="stz123"),
    ),
    (indexed(venue="MNRAS", pages="3291-3300"), scholar(venue="MNRAS", pages="stz123")),
    (
        indexed(kind=Kind.CHAPTER, venue="Handbook of Crops", pages="33-50"),
        scholar(kind=Kind.BOOK, venue="Handbook of Crops", source="orcid"),
    ),
    (
        indexed(kind=Kind.THESIS, venue=None, by="Ada Bruni"),
        scholar(kind=Kind.BOOK, venue=None, by="Ada Bruni", source="orcid"),
    ),
    (
        indexed(kind=Kind.CHAPTER, venue="Methods in Molecular Biology", doi="10.1/a"),
        scholar(venue="Wheat: Methods and Protocols"),
    ),
    (indexed(kind=Kind.CHAPTER, venue=None), scholar()),
    (
        indexed("Winter Wheat", kind=Kind.BOOK, venue=None, by="Ada Bruni"),
        scholar("Winter wheat: a history", venue="Winter wheat", by="A Bruni"),
    ),
]
TWO_WORKS = [
    (indexed(), scholar(T.replace("winter", "hybrid winter"), "A Bruni;C Dalla;E Fermo;G Hall")),
    (indexed(), scholar(T + " pulses", "A Bruni;C Dalla;G Hall")),
    (
        indexed(volume="70", pages="100"),
        indexed("Hitzetoleranz der Gerste und des Hafers", volume="70", pages="100"),
    ),
    (indexed(doi="10.1/a"), indexed(doi="10.5281/zenodo.1", kind=Kind.DATASET, venue=None)),
    (
        indexed(doi="10.1/a", volume="7", pages="100"),
        indexed(doi="10.2307/1", volume="7", pages="900"),
    ),
    (
        indexed(doi="10.1/a", volume="7", pages="S100"),
        indexed("Salt tolerance of barley in sandy soils", doi="10.1/b", volume="7", pages="S100"),
    ),
    (
        indexed("Wheat drought tolerance", volume="7", pages="S100"),
        scholar("Salt stress of barley and oats", volume="7", pages="S100"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        indexed(kind=Kind.CHAPTER, venue="Handbook of Crops", by="Ada Bruni", source="scopus"),
    ),
    (
        indexed(kind=Kind.BOOK, venue=None, by="Ada Bruni"),
        indexed(kind=Kind.CHAPTER, venue=T, by="Ada Bruni", source="scopus", pages="1-20"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        scholar("Introduction: " + T, venue=T, by="A Bruni", pages="1-20"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        scholar(T + ": An Introduction", venue=T, by="A Bruni", pages="1-20"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        scholar(T + " Preface", venue=T, by="A Bruni"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        indexed(kind=Kind.ARTICLE, by="Ada Bruni", source="scopus"),
    ),
    (
        indexed(kind=Kind.CHAPTER, venue="Handbook of Crops", pages="33-50"),
        indexed(kind=Kind.ARTICLE, source="scopus", volume="70", pages="100-110"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        scholar("Book Review: " + T, by="G Hall;A Bruni"),
    ),
    (
        indexed(kind=Kind.BOOK, venue="Springer", by="Ada Bruni"),
        scholar("Précis of " + T, by="A Bruni"),
    ),
    (indexed(kind=Kind.BOOK, venue="Springer"), scholar(T + ", Second Edition", venue="Springer")),
    (
        indexed(volume="70", pages="100-110"),
        scholar(venue="Plant Cell", volume="31", pages="55-70"),
    ),
    (
        indexed(kind=Kind.ARTICLE, volume="70", pages="100-110"),
        scholar(venue="ICML", pages="55-62"),
    ),
    (
        indexed(kind=Kind.ARTICLE, volume="70", pages="100-110"),
        scholar(venue="Proceedings of the 36th Annual Meeting of the Crop Society", pages="55-62"),
    ),
    (
        indexed(venue="International Conference on Robotics", pages="100-110"),
        scholar(venue="Workshop on Field Crops", pages="5-8"),
    ),
    (indexed(), scholar("Abstract 1234: " + T, venue="Cancer Research")),
    (indexed(), scholar("P1-234 " + T, venue="Annals of Oncology")),
    (indexed(), scholar(T + " (P4.123)", venue="Neurology")),
    (indexed(), scholar(venue="EGU General Assembly 2019")),
    (indexed(), scholar(venue="Bulletin of the American Physical Society")),
    (
        indexed(volume="70", pages="100-110"),
        indexed(source="wos", kind=Kind.ABSTRACT, volume="70", pages="S12"),
    ),
    (indexed(), scholar("ChemInform Abstract: " + T, venue="ChemInform")),
    (indexed(), scholar(T, venue="ChemInform")),
    (indexed(), scholar("Inside Cover: " + T + " (J. Exp. Bot. 12/2019)")),
    (indexed(), scholar("Cover Picture: " + T)),
    (indexed(), scholar("Frontispiece: " + T)),
    (indexed(), scholar("Author response: " + T)),
    (indexed(), scholar('Author response for "' + T + '"')),
    (indexed(), scholar("Figure 2 from " + T)),
    (indexed(), scholar("Table S1 from " + T)),
    (indexed(), scholar("Data from " + T)),
    (indexed(), scholar("Dataset related to the article " + T, venue="Zenodo")),
    (indexed(), scholar(T + " [Data set]", venue=None)),
    (indexed(), scholar("Artifact for " + T, venue=None)),
    (indexed(), scholar("Replication package for: " + T, venue=None)),
    (indexed(), scholar("Online Appendix to " + T, venue=None)),
    (indexed(), scholar(T + ": Online Appendix", venue=None)),
    (indexed(), scholar(T + " (slides)", venue=None)),
    (
        indexed(T + ": a randomised controlled trial"),
        scholar(T + ": study protocol for a randomised controlled trial", venue="Trials"),
    ),
    (indexed(), scholar(T + ": an update", year=2020)),
    (indexed(T + ". I. Theory"), scholar(T + ". II. Experiments")),
    (indexed(T + ". Part I"), scholar(T + " II")),
    (indexed(T + ": theory"), scholar(T + ": experiments")),
    (indexed(T + ". Teil 1"), scholar(T + ". Teil 2")),
    (indexed(T), scholar(T + ". Teil 2")),
    (indexed(T + " (prima parte)"), scholar(T + " (seconda parte)")),
    (indexed(T + " (première partie)"), scholar(T + " (deuxième partie)")),
    (indexed(T), scholar(T + " (segunda parte)")),
    (indexed(T), scholar(T + " (continued)")),
    (indexed(), scholar(T + " [Erratum]")),
    (indexed(), scholar("Erratum to: " + T, year=2020)),
    (indexed(), scholar("Correction: Bruni et al. " + T + ". Plants 2019, 8, 12")),
    (
        indexed("Erratum: " + T, volume="70", pages="900"),
        scholar("Erratum: " + T, volume="71", pages="12", year=2020),
    ),
    (indexed(), scholar("Reprint of: " + T)),
    (indexed(), scholar("Republished: " + T, venue="Postgraduate Medical Journal")),
    (indexed(), scholar(T + ": Executive Summary")),
    (indexed(), scholar("Plain language summary of " + T)),
    (
        indexed("Editorial", by="Ada Bruni", volume="70", pages="1"),
        scholar("Editorial", by="A Bruni", volume="70", pages="301"),
    ),
    (
        indexed("From the Editor's Desk", by="Ada Bruni", volume="70", pages="1-2"),
        scholar("From the Editor's Desk", by="A Bruni", volume="70", pages="201-202"),
    ),
    (
        indexed("Research roundup in plant science", by="Ada Bruni", volume="70", pages="20"),
        indexed("Research roundup in plant science", by="Ada Bruni", volume="70", pages="1200"),
    ),
    (
        indexed("What's new in plant science", by="Ada Bruni;Carlo Dalla"),
        scholar("What's new in plant science", by="A Bruni;C Dalla", year=2020),
    ),
    (indexed("Global Carbon Budget 2019"), scholar("Global Carbon Budget 2020", year=2020)),
    (
        indexed("The 2019 report of the Lancet Countdown on health and climate change"),
        scholar("The 2020 report of the Lancet Countdown on health and climate change"),
    ),
    (
        indexed("Review of Particle Physics", year=2018),
        scholar("Review of Particle Physics", year=2020),
    ),
    (
        indexed("Wheat yields in Kenya under drought"),
        scholar("Wheat yields in Uganda under drought"),
    ),
    (
        indexed("BRCA1 mutations in early breast cancer"),
        scholar("BRCA2 mutations in early breast cancer"),
    ),
    (
        indexed("A theory of crop drought tolerance", venue="Journal of Crops"),
        scholar("Towards a theory of crop drought tolerance", venue="Crops Workshop"),
    ),
    (indexed(), scholar(by="A Bruni", venue="University of Padua")),
    (indexed(), scholar(venue="US Patent 10,123,456")),
    (indexed(), scholar(venue="EP Patent EP1234567")),
]


def works(pair):
    return len(cluster({str(n): match_record(listing) for n, listing in enumerate(pair)}))


def described(pair):
    return f"{pair[1].title.replace(T, 'T')[:40]}, {pair[1].venue}"


@pytest.mark.parametrize("pair", ONE_WORK, ids=described)
def test_one_paper_is_counted_once(pair):
    assert works(pair) == 1


@pytest.mark.parametrize("pair", TWO_WORKS, ids=described)
def test_two_works_are_not_merged(pair):
    assert works(pair) == 2
