"""Rebuild the weights that tell articles from other PDFs: `python -m training.articles`."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from byline.documents.pdf import article
from byline.documents.pdf.document import SAMPLED_PAGES
from byline.documents.pdf.engine_process import load
from byline.documents.pdf.header import read_header
from training.data import DATA, rows

# A few hundred files cannot teach every weight: all the manuals, say, come from one project. So
# each feature starts from what it means: strong or weak evidence, for an article or against.
_EVIDENCE = {
    2.0: "abstract, imprint, text a page",
    1.0: "this paper, we show, references, closing, citations, authors, coauthors, keywords, "
    "address, funding, copyright, first section, long title, text on first page, "
    "prose on first page",
    -1.0: "this guide, contents, chapters, tasks, bullets, code, dated, few pages, periods",
    -2.0: "one page, many pages",
    -4.0: "thesis, course, cv, manual, remarks on a paper, landscape or poster",
}
PRIORS = {name: weight for weight, names in _EVIDENCE.items() for name in names.split(", ")}
PULL = 0.5


def records() -> list[dict[str, Any]]:
    """The labelled files, each with its bytes as "pdf"."""
    index = rows("pdf-documents/index.jsonl")
    return [row | {"pdf": (DATA / "pdf-documents" / row["file"]).read_bytes()} for row in index]


def features_of(pdf: bytes) -> dict[str, float]:
    content = load(pdf, texts=SAMPLED_PAGES)
    return article.article_features(content, read_header(pdf, content))


def fit(examples: Sequence[dict[str, float]], labels: Sequence[bool]) -> dict[str, float]:
    """Logistic regression that shrinks each weight towards its prior, and keeps its sign."""
    values = np.array([[*(row[name] for name in PRIORS), 1.0] for row in examples])
    signs = np.where(labels, 1.0, -1.0)
    prior = np.array([*PRIORS.values(), 0.0])
    pull = np.array([*[PULL] * len(PRIORS), 0.0])

    def loss(weights: Any) -> float:
        misfit = np.logaddexp(0, -signs * (values @ weights)).sum()
        return float(misfit + pull @ (weights - prior) ** 2)

    bounds = [(0, None) if weight > 0 else (None, 0) for weight in PRIORS.values()]
    fitted = minimize(loss, prior, bounds=[*bounds, (None, None)]).x
    return {name: round(float(w), 3) for name, w in zip([*PRIORS, "bias"], fitted, strict=True)}


if __name__ == "__main__":
    labelled = records()
    fitted = fit([features_of(r["pdf"]) for r in labelled], [r["article"] for r in labelled])
    target = article.MODEL_FILE.path
    target.write_text(json.dumps(fitted, indent=1) + "\n")
    print(f"Wrote {target}.")
