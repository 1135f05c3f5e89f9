"""The one kind of error that is shown to users as it stands."""

from enum import Enum
from importlib.util import find_spec


class BylineError(ValueError):
    """A plain sentence: which file, row or host, what is wrong, and what to do next."""


class NotFoundError(BylineError):
    """The run, person, paper or upload that the user named does not exist."""


class Extra(Enum):
    """Each with the libraries that it brings."""

    DISCOVERY = ("numpy", "pypdfium2", "pycrfsuite")
    TOPICS = ("numpy", "scipy", "tomotopy", "networkx")
    EMBEDDINGS = (*TOPICS, "onnxruntime", "tokenizers", "huggingface_hub")

    @property
    def installed(self) -> bool:
        return all(find_spec(library) for library in self.value)

    def require(self, job: str) -> None:
        """Refuse the job, such as "Reading a PDF", unless the extra is installed."""
        if not self.installed:
            name = self.name.lower()
            raise BylineError(
                f"{job} needs Byline's '{name}' extra. Install Byline again with it, from its "
                f"folder: uv tool install '.[{name}]', or pip install '.[{name}]'."
            )
