"""The words of simulated names and titles, and the way that titles are made from them."""

from dataclasses import dataclass


def _listed(words: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in words.split(","))


GIVEN_NAMES = _listed("""
    Ada, Adrián, Agnieszka, Ahmed, Aiko, Alessandra, Amara, Anders, Anna Maria, Antoine, Arjun,
    Astrid, Beatrice, Benoît, Bianca, Björn, Bruno, Camille, Carlo, Carmen, Chiara, Chloé,
    Claudia, Daniel, Daria, Davide, Deepa, Diego, Dmitri, Elena, Elif, Emeka, Emil, Enrico,
    Esther, Eva, Fabio, Farah, Fatima, Federica, Felix, Francesca, François, Gabriel, Giorgio,
    Giulia, Greta, Hana, Hassan, Helen, Henrik, Hiroshi, Hugo, Ilaria, Inês, Ingrid, Irene,
    Isabel, Ivan, Jakub, Jean-Luc, Joanna, João, Jonas, José Luis, Julia, Jürgen, Karim,
    Katarzyna, Kenji, Klara, Kwame, Lars, Laura, Leila, Lorenzo, Lucía, Łukasz, Magnus, Marco,
    Margaret, Marie-Claire, Marta, Matteo, Mei, Miguel, Miriam, Nadia, Naomi, Niccolò, Nikolai,
    Nora, Olga, Oliver, Omar, Paolo, Patricia, Pedro, Peter J., Pietro, Priya, Rachel, Rafael,
    Ravi, Renée, Robert A., Rosa, Samuel, Sara, Sergio, Silvia, Simone, Sofia, Søren, Stefano,
    Susan K., Tariq, Teresa, Thomas, Tomáš, Valentina, Vera, Victor, Wei, Xavier, Yasmin, Yuki,
    Zoë
""")

# A family name is a stem and an ending, so that the people are invented.
FAMILY_STEMS = _listed("""
    Alder, Ambr, Arv, Ashm, Bald, Barv, Belm, Bérr, Bolz, Brand, Brev, Cald, Carv, Castr, Cerv,
    Corb, Crest, Dalm, Darn, Delv, Dorn, Drav, Dün, Eld, Elv, Esp, Falk, Farn, Ferl, Fjell,
    Forn, Gald, Garv, Gelm, Görl, Grand, Hald, Harv, Helm, Holv, Ild, Isk, Jarn, Jelm, Jord,
    Kald, Karv, Kess, Korv, Lamb, Larn, Lind, Lorv, Lund, Mald, Marv, Meld, Mont, Mørk, Nald,
    Nerv, Norl, Núñ, Old, Orv, Ost, Palm, Perv, Pold, Quarl, Quint, Rald, Renv, Rosk, Rund,
    Sald, Selv, Šim, Sorn, Stav, Tald, Terv, Thorn, Torv, Uld, Urb, Vald, Verm, Vint, Wald,
    Wend, Wynd, Yarl, Zand, Zelm, Zorv
""")
FAMILY_ENDINGS = _listed("""
    acci, ado, aine, akis, ani, ansen, ardi, aro, asco, avi, azzi, eaux, ecki, elli, enko, eri,
    escu, etti, ević, ford, gren, ham, heim, ici, ier, igny, inen, ini, ison, ley, mann, oni,
    opoulos, osa, otti, ová, quist, sson, ström, ucci
""")
PARTICLES = _listed("""
    van, von, de, van der, De, Di, da, Della
""")

# Each list below fills one slot of a title and has 53 entries: see `title`.
QUALITIES = _listed("""
    robust, scalable, efficient, adaptive, accurate, fast, reliable, automated, incremental,
    systematic, direct, precise, unbiased, continuous, selective, rapid, comparative,
    quantitative, practical, optimal, approximate, consistent, reproducible, low-cost,
    real-time, large-scale, high-resolution, long-term, non-invasive, simultaneous, improved,
    unified, exact, early, remote, local, global, dynamic, passive, active, blind, joint,
    sequential, parallel, targeted, economical, transparent, stable, sensitive, fine-grained,
    end-to-end, model-free, interpretable
""")
ACTIONS = _listed("""
    estimation, detection, characterisation, reconstruction, analysis, modelling, simulation,
    classification, monitoring, calibration, prediction, control, measurement, mapping,
    identification, optimisation, validation, tracking, assessment, comparison, design,
    synthesis, screening, ranking, segmentation, recovery, profiling, forecasting, verification,
    diagnosis, discovery, evaluation, localisation, tuning, selection, separation, imaging,
    alignment, benchmarking, inspection, stabilisation, extraction, visualisation, testing,
    partitioning, generation, coupling, scheduling, surveying, repair, observation, annotation,
    quantification
""")
CONDITIONS = _listed("""
    under heavy noise, at low temperature, with missing data, in harsh environments,
    across multiple scales, from few samples, under uncertainty, near equilibrium,
    over long horizons, with limited resources, in the field, at high density,
    under periodic forcing, with delayed feedback, in three dimensions, from partial records,
    under sudden load, beyond the linear regime, without prior knowledge,
    in confined geometries, during rapid growth, after perturbation, with hidden variables,
    under weak assumptions, in changing conditions, from indirect evidence, at the boundary,
    across laboratories, with rare events, under budget constraints, in mixed populations,
    from archival sources, with drifting baselines, before failure, in the steady state,
    under competition, with censored outcomes, at short range, across seasons,
    in crowded settings, from repeated trials, with imperfect instruments,
    under strong interference, near critical points, during transitions, without supervision,
    in remote regions, with correlated errors, at extreme values, from pooled cohorts,
    under ageing, with broken symmetry, in open systems
""")
METHOD_KINDS = _listed("""
    spectral, Bayesian, variational, stochastic, geometric, hierarchical, iterative, convex,
    nonparametric, multilevel, randomised, recursive, topological, algebraic, statistical,
    numerical, symbolic, ensemble, kernel, wavelet, harmonic, greedy, hybrid, sparse, tensor,
    entropic, causal, differential, combinatorial, asymptotic, empirical, probabilistic,
    evolutionary, analytic, discrete, implicit, adjoint, Gaussian, Markov, Fourier, Lagrangian,
    contrastive, generative, piecewise, weighted, nested, orthogonal, polynomial, fuzzy,
    modular, regularised, projective, multigrid
""")
METHODS = _listed("""
    relaxation, inference, sampling, decomposition, filtering, regression, embedding,
    clustering, smoothing, interpolation, expansion, search, averaging, factorisation, learning,
    programming, descent, matching, pruning, transforms, bounds, models, methods, priors,
    heuristics, schemes, solvers, estimators, operators, descriptors, annealing, bootstrapping,
    coding, continuation, deconvolution, elimination, encoding, fitting, hashing, integration,
    inversion, lifting, mixtures, pooling, propagation, quadrature, reduction, refinement,
    scoring, shrinkage, splitting, surrogates, thresholding
""")
COMPUTING_KINDS = _listed("""
    distributed, concurrent, encrypted, wireless, relational, mobile, embedded, federated,
    virtual, streaming, peer-to-peer, cloud, neural, semantic, temporal, multilingual,
    autonomous, legacy, serverless, replicated, heterogeneous, social, interactive, declarative,
    compressed, persistent, reactive, asynchronous, fault-tolerant, decentralised, typed,
    elastic, vehicular, collaborative, multicore, programmable, anonymous, transactional,
    versioned, industrial, wearable, spatial, conversational, open-source, self-healing,
    lock-free, multi-tenant, event-driven, energy-aware, untrusted, reconfigurable, visual, edge
""")
COMPUTING_THINGS = _listed("""
    databases, networks, compilers, protocols, graphs, queries, caches, agents, services,
    ledgers, workflows, ontologies, programs, processors, repositories, interfaces, robots,
    indexes, clusters, applications, contracts, libraries, filesystems, routers, recommenders,
    parsers, pipelines, platforms, archives, browsers, containers, controllers, corpora,
    dashboards, documents, firewalls, games, gateways, hypervisors, logs, marketplaces,
    memories, middleware, overlays, planners, queues, registries, runtimes, schemas, servers,
    spreadsheets, testbeds, warehouses
""")
PHYSICS_KINDS = _listed("""
    superconducting, magnetic, turbulent, relativistic, ultracold, photonic, granular,
    amorphous, piezoelectric, quantum, ferroelectric, nonlinear, chiral, disordered, layered,
    ionised, polarised, dusty, cosmic, stellar, galactic, hadronic, nuclear, atomic, molecular,
    acoustic, thermal, viscous, colloidal, crystalline, metallic, plasmonic, excitonic,
    rotating, trapped, driven, frustrated, strained, doped, porous, twisted, entangled, neutral,
    charged, dense, dilute, supersonic, radiative, gravitational, anisotropic, metastable,
    luminous, primordial
""")
PHYSICS_THINGS = _listed("""
    plasmas, films, lattices, beams, jets, condensates, vortices, cavities, waveguides,
    nanowires, crystals, fluids, gases, discs, haloes, showers, resonators, junctions,
    membranes, oscillators, solitons, droplets, foams, glasses, alloys, monolayers, magnets,
    lasers, detectors, calorimeters, isotopes, ions, spins, phonons, fermions, bosons, binaries,
    pulsars, nebulae, winds, shocks, filaments, flows, waves, fields, surfaces, defects,
    domains, emitters, fibres, gratings, qubits, superlattices
""")
BIOLOGY_KINDS = _listed("""
    microbial, marine, alpine, coastal, invasive, endemic, symbiotic, embryonic, neuronal,
    epithelial, mitochondrial, bacterial, fungal, viral, tropical, boreal, freshwater,
    migratory, nocturnal, pollinating, parasitic, transgenic, wild, cultivated, ancient,
    vascular, immune, cardiac, skeletal, intestinal, retinal, hepatic, larval, juvenile,
    senescent, dormant, resistant, mutant, clonal, benthic, aquatic, arid, urban, grazing,
    flowering, photosynthetic, regenerating, circadian, ribosomal, secretory, olfactory,
    estuarine, subterranean
""")
BIOLOGY_THINGS = _listed("""
    communities, genomes, proteins, tissues, enzymes, biofilms, colonies, habitats, lineages,
    receptors, pathways, cells, organoids, forests, wetlands, grasslands, reefs, algae, mosses,
    lichens, insects, beetles, songbirds, amphibians, rodents, molluscs, corals, yeasts,
    plasmids, peptides, lipids, metabolites, transcripts, chromosomes, antibodies, hormones,
    synapses, roots, seeds, spores, canopies, predators, herbivores, pathogens, vesicles,
    microtubules, promoters, crops, orchids, sponges, nematodes, bats, lizards
""")


_PRIME = 53
_CODES = _PRIME**4
MOST_PAPERS = 7_000_000
"""Papers numbered from here up are outside the world, and share the remaining titles."""


@dataclass(frozen=True, slots=True)
class Discipline:
    name: str
    fields: tuple[str, ...]
    kinds: tuple[str, ...]
    things: tuple[str, ...]


COMPUTING = Discipline("Computer Science", ("01/B1", "09/H1"), COMPUTING_KINDS, COMPUTING_THINGS)
PHYSICS = Discipline("Physics", ("02/A1", "02/B1"), PHYSICS_KINDS, PHYSICS_THINGS)
BIOLOGY = Discipline("Biology", ("05/C1", "05/E2"), BIOLOGY_KINDS, BIOLOGY_THINGS)
DISCIPLINES = (COMPUTING, PHYSICS, BIOLOGY)

# The slots: quality, action, kind, thing, condition, kind of method, method.
_FORMS = (
    "{0} {1} of {2} {3} {4} via {5} {6}",
    "{5} {6} for {0} {1} of {2} {3} {4}",
    "{2} {3} {4}: {0} {1} using {5} {6}",
    "towards {0} {1} of {2} {3} {4} through {5} {6}",
    "on {5} {6} and the {0} {1} of {2} {3} {4}",
    "{0} {1} {4}: {5} {6} applied to {2} {3}",
    "revisiting {2} {3} {4}: {5} {6} for {0} {1}",
)


def title(seed: int, number: int, discipline: Discipline) -> str:
    """Return a believable title that is never close to the title of another paper.

    A title has seven slots. The paper's number gives a cubic polynomial modulo 53, whose values at
    seven points choose the words. Two cubics agree at three points at most, so any two titles
    differ in at least four slots.
    """
    if number >= MOST_PAPERS:
        number = MOST_PAPERS + number % (_CODES - MOST_PAPERS)
    code = (number * 4_876_543 + seed * 1_299_709 + 77_777) % _CODES
    a, b, c, d = code // _PRIME**3, code // _PRIME**2, code // _PRIME, code
    slots = (
        QUALITIES,
        ACTIONS,
        discipline.kinds,
        discipline.things,
        CONDITIONS,
        METHOD_KINDS,
        METHODS,
    )
    chosen = [slot[(((a * x + b) * x + c) * x + d) % _PRIME] for x, slot in enumerate(slots, 1)]
    text = _FORMS[code % len(_FORMS)].format(*chosen)
    return text[0].upper() + text[1:]
