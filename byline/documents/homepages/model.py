"""Linear models over hashed features, and the bytes in which they are kept."""

from dataclasses import dataclass
from functools import cache

from byline.learning.linear import Weights, pack, unpack
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "model.bin")
_LABEL = b"byline homepages 1\n"


@dataclass(frozen=True, slots=True)
class HomepageModel:
    url: Weights
    content: Weights
    verdict: Weights
    """Joins the two views with the signs that need both."""
    to_homepage: Weights
    """Whether a link leads to a homepage."""
    to_directory: Weights
    """Whether a link leads to a list of people."""

    def to_bytes(self) -> bytes:
        tables = (self.url, self.content, self.verdict, self.to_homepage, self.to_directory)
        return pack(_LABEL, tables)

    @classmethod
    def from_bytes(cls, data: bytes) -> "HomepageModel":
        return cls(*unpack(_LABEL, data, 5))


@cache
def shipped_model() -> HomepageModel:
    """The model that training/homepages.py builds."""
    return HomepageModel.from_bytes(MODEL_FILE.read_bytes())
