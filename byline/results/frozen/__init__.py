"""A frozen result: one file from which the same figures can be computed with nothing else.

`lines` is its format, and `container` packs those lines with their checksum.
"""

from byline.results.frozen.lines import STAFF_ONLY
from byline.results.frozen.reading import FrozenFile, is_frozen, open_frozen, stated_size
from byline.results.frozen.writing import freeze

__all__ = ["STAFF_ONLY", "FrozenFile", "freeze", "is_frozen", "open_frozen", "stated_size"]
