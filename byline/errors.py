"""The errors that are shown to users, and the check that an optional extra is installed."""

from enum import Enum
from importlib.util import find_spec


class BylineError(ValueError):
    """An error for the user. It names the file, row or host, the problem, and what to do next."""

    def __init__(self, *args: object, field: str | None = None) -> None:
        super().__init__(*args)
        self.field = field
        """The input that is wrong, by its name in forms. A page shows the error beside it."""


class NotFoundError(BylineError):
    """The run, person, paper or upload that the user named does not exist."""


class Extra(Enum):
    """An optional extra of the package. Its value lists the libraries that it installs."""

    DISCOVERY = ("pypdfium2", "pycrfsuite")
    TOPICS = ("scipy", "tomotopy", "networkx", "nicknames")
    EMBEDDINGS = (*TOPICS, "onnxruntime", "tokenizers", "huggingface_hub")
    SUBMISSIONS = ("highspy",)

    @property
    def installed(self) -> bool:
        return all(find_spec(library) for library in self.value)

    def require(self, job: str) -> None:
        """Raise an error that names the job, such as "Reading a PDF", if the extra is missing."""
        if not self.installed:
            name = self.name.lower()
            raise BylineError(
                f"{job} needs Byline's '{name}' extra. Install Byline again with it, from its "
                f"folder: uv tool install '.[{name}]', or pip install '.[{name}]'."
            )
