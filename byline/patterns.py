"""Regular expressions that are compiled when they are first used.

A pattern with a large vocabulary or a range of East Asian characters takes milliseconds to
compile. Every command would pay for that at import, though few need the pattern.
"""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Once the method is kept here, later calls cost no more than on a compiled pattern.
        found = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use this like `re.compile`. Call the result's methods; the functions of `re` refuse it."""
    return cast(re.Pattern[str], _LazyPattern(pattern, flags))
