"""Read the model files that ship with Byline. The scripts in `training/` write them."""

import json
from pathlib import Path
from typing import Any


class ModelFile:
    """A model file in the folder of the module that uses it: `ModelFile(__file__, "model.bin")`."""

    def __init__(self, module_path: str, name: str) -> None:
        self.path = Path(module_path).with_name(name)

    def read_bytes(self) -> bytes:
        return self.path.read_bytes()

    def read_json(self) -> Any:
        return json.loads(self.read_bytes())
