"""The few facts about a paper that figures for units need, as one source gives them."""

import msgspec

from byline.records import Listing, OpenAccess


class Traits(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An empty value or None means unknown."""

    subject_codes: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    open_access: bool | None = None
    international: bool | None = None
    industry: bool | None = None
    fwci: float | None = None
    percentile: float | None = None

    @classmethod
    def of(cls, listing: Listing) -> "Traits":
        details = listing.details
        route, countries = details.open_access, len(details.countries)
        # The authors who were cut from a list may be abroad, or at a company.
        no = None if listing.authors.cut else False
        return cls(
            details.subject_codes,
            details.subjects,
            None if route is None else route is not OpenAccess.CLOSED,
            countries > 1 or no if countries else None,
            None if details.corporate is None else details.corporate or no,
        )

    def with_values(self, fwci: float | None, percentile: float | None) -> "Traits":
        """Add the normalised values, which a list keeps beside its citation counts."""
        if fwci is None and percentile is None:
            return self
        return msgspec.structs.replace(self, fwci=fwci, percentile=percentile)


NO_TRAITS = Traits()
