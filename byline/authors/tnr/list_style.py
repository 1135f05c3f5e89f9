"""Score how well a name fits the list read so far, by its glue, its style and what follows it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from byline.authors.candidates import CandidateList, Doubt
from byline.authors.extraction import ExtractionMethod
from byline.authors.text.patterns import Glue, NameStyle, Separator, Span, Window, read_glue
from byline.authors.wording import items
from byline.names.groups import names_institution


class TextWeights:
    """What the surrounding text adds to the log-odds that some words are the next author.

    The words' likeness to a name is added to this. If the sum is above zero, they join the list.
    """

    CONJUNCTION = 6.0
    SAME_SIGN = 4.5
    SAME_BREAK = 2.0
    """The same glue as before, where that is only a line break or markup."""
    FIRST_SIGN = 3.0
    FIRST_MARKUP = 0.0
    FIRST_LINE = -1.5
    OTHER_GLUE = -3.0
    OTHER_GLUE_LAST = -5.5
    AFTER_CONJUNCTION = -3.5
    FIRST_NEW_LINE = -2.0
    """A sign and a line break, in a list that has kept to one line."""
    LEADING_MARK = -7.0
    """A footnote mark before the words, as an affiliation has."""
    OTHER_STYLE = -1.5
    """No initials where every name so far has had them; twice this after two names."""
    ACRONYM = -3.5
    """As in "TU Wien", "View PDF": capitals run together, which the first name does not have."""
    OTHER_MARKUP = -4.0
    """On a line of its own, but not marked up as the first name is."""
    RUNS_ON = -5.0
    """The words go on as a sentence, or as a journal's name and volume."""
    SAME_INVERSION = 2.0
    """Printed as "Family, Given" like the names before it, as places and labels seldom are."""
    AFTER_PLACE = 5.0
    """After a semicolon that closes an affiliation: "A and B (Bern); C and D (Oslo)"."""
    AFTER_REMARK = -1.0
    """At the start of a line, after the affiliation of the name before."""


_RUNS_ON = re.compile(
    r" +(?!(?:et|and|und|with|for|on|in|eds?|y|e)\b)[a-z]{2}"
    r"|(?:(?<=, [A-Z][a-z]{2})|(?<=, [A-Z][a-z]{3})),? [12]\d\d\d"
    r"|\. [A-Z][a-z]{1,6}\. |\.? +\d+[,:] ?\d{1,6}(?: \(|[-~])"
    r"| +\d\d?, [12]\d\d\d"
)
_INITIAL = re.compile(r"\b[A-Z]{1,3}\b")
_ACRONYM = re.compile(r" [A-Z]{3,4}$|(?<![A-Za-z.] )\b[A-Z]{2,4} (?=[A-Za-z][a-z])")
_DATED_LINE = re.compile(r"(?:, [A-Z][A-Za-z ]+){0,2}, (?:19|20)\d\d\b")
_PLACE = -3.0
"""The likeness below which words are no name, even a rare one."""
_ENDS_IN_INITIALS = re.compile(r", (?:[A-Z]{1,3}\. ?)+\Z")
_ENDS_PLACE = re.compile(r" *[;\n]")
_OPENS_PLACE = re.compile(r",\s*[A-Z]")
_LEADING_MARK = re.compile(r"\n[ \t]*[*\d][*\d ]*\Z")


@dataclass(eq=False)
class ListStyle:
    """The names read so far and their style, which the next name is expected to follow."""

    window: Window
    form: NameStyle
    candidate: CandidateList = field(default_factory=lambda: CandidateList(ExtractionMethod.TNR))
    spans: list[Span] = field(default_factory=list)
    separator: Separator | None = None
    closed: bool = False
    """Whether the last name came after a conjunction."""
    has_degrees: bool = False
    has_lines: bool = False
    has_skipped_text: bool = False
    """Whether anything other than names, degrees and groups has been skipped."""
    has_remarks: bool = False
    """Whether the names open lines, with affiliations between them."""
    has_affiliations: bool = False
    """Whether a semicolon closes affiliations that have no brackets: "A, B, Bern; C, Oslo"."""
    _initialled: int = 0

    def take(self, span: Span, glue: Glue | None = None, name: str = "") -> None:
        if glue is not None:
            if next_place := self.ends_affiliation(span, glue):
                self.has_affiliations |= ")" not in self.window.text[self.spans[-1][1] : span[0]]
            self.closed = glue.conjunction
            if not self.has_lines and "\n" in self.window.text[self.spans[-1][1] : span[0]]:
                self.has_lines = True
                if len(self.spans) > 1 and _DATED_LINE.match(self.window.text, span[1]):
                    self.candidate.doubt(Doubt.STRANGER)
            if not glue.conjunction and self.separator is None:
                self.separator = Separator.COMMA if next_place else glue.separator
        elif not self.spans:
            self.has_affiliations = self._each_part_has_affiliation(span)
        if self._initialled == len(self.spans):
            self._initialled += _INITIAL.search(self.window.text, *span) is not None
        self.spans.append(span)
        self.candidate.names.append(name or self.window.name(span))

    def _each_part_has_affiliation(self, first: Span) -> bool:
        """Whether each part ends in an affiliation: "A, MIT; B, Google; C, Bern University"."""
        window, start = self.window, first[0]
        parts = window.text[start : start + 2000].partition("\n")[0].rstrip("; \t").split(";")
        if self.form is not NameStyle.GIVEN_FIRST or len(parts) < 2:
            return False
        for part in parts:
            opener = self.name_at(window.after_glue(start))
            if "," not in part or "(" in part.partition(",")[0] or window.likeness(opener) < 0:
                return False
            start += len(part) + 1
        tails = (part.rpartition(",")[2].strip(" \t*") for part in parts)
        places = [items.likeness(tail) < _PLACE and not self.are_degrees(tail) for tail in tails]
        # The second of two parts may be the whole list's address: "A, B; Johns Hopkins, USA".
        return places[0] or (len(parts) > 2 and any(places))

    def name_at(self, start: int) -> Span | None:
        # Where signs part the names, a space is inside one, even in a script that needs none.
        spaced = self.form is NameStyle.UNSPACED and (
            (self.separator or 0) >= Separator.COMMA
            or self.window.text[max(0, start - 3) : start].rstrip().endswith((",", ";", "|", "\n"))
        )
        form = NameStyle.GIVEN_FIRST if spaced else self.form
        return self.window.name_at(start, form, semicolons=self.separator is Separator.SEMICOLON)

    def are_degrees(self, text: str) -> bool:
        """Whether the text is degrees.

        Any short abbreviation after the first name is taken as one.
        """
        first = len(self.spans) == 1 and self.form is NameStyle.GIVEN_FIRST
        short = len(text.partition(" (")[0].replace(".", "")) < 4
        return items.are_degrees(text, others_have_some=self.has_degrees or (first and short))

    def prior(self, span: Span, glue: Glue) -> float:
        text, prior = self.window.text, self._glue_prior(span, glue)
        if self._initialled == len(self.spans) and not _INITIAL.search(text, *span):
            prior += TextWeights.OTHER_STYLE * min(len(self.spans), 2)
        if self.form is not NameStyle.GIVEN_FIRST and glue.separator is Separator.LINE:
            prior += TextWeights.SAME_INVERSION * (text.find(",", *span) > 0)
        if self._differs_from_first(span, lambda place: _ACRONYM.search(text, *place)):
            prior += TextWeights.ACRONYM * (
                self.form is NameStyle.GIVEN_FIRST and not self._initialled
            )
        window = self.window
        if window.starts_line(span[0]) and window.opening(span) != window.opening(self.spans[-1]):
            prior += TextWeights.OTHER_MARKUP * (glue.separator is Separator.LINE)
        if self._differs_from_first(
            span, lambda place: _LEADING_MARK.search(text, max(0, place[0] - 40), place[0])
        ):
            prior += TextWeights.LEADING_MARK
        return prior + TextWeights.RUNS_ON * bool(_RUNS_ON.match(text, span[1]))

    def _differs_from_first(self, span: Span, test: Callable[[Span], object]) -> bool:
        return bool(test(span)) and not test(self.spans[0])

    def _glue_prior(self, span: Span, glue: Glue) -> float:
        separator = glue.separator
        is_sign = separator >= Separator.COMMA or separator is Separator.BAR
        new_line = not self.has_lines and self.window.starts_line(span[0])
        ends_place = self.has_affiliations and _ENDS_PLACE.match(self.window.text, span[1])
        if glue.conjunction:
            within = ends_place and _OPENS_PLACE.search(
                self.window.text, self.spans[-1][1], span[0]
            )
            return items.NEVER if within else TextWeights.CONJUNCTION
        if separator is Separator.NONE:
            # In "Bruni, A. Dalla, C.", the initials show where each name ends.
            is_inverted = self.form is NameStyle.INVERTED_INITIALS and not self.separator
            is_alike = is_inverted and _ENDS_IN_INITIALS.search(self.window.text, *span)
            is_parted = is_alike or self.form is NameStyle.UNSPACED
            return TextWeights.SAME_BREAK if is_parted else items.NEVER
        if ends_place:
            return items.NEVER
        if self.ends_affiliation(span, glue):
            return TextWeights.AFTER_PLACE
        if self.closed:
            return TextWeights.AFTER_CONJUNCTION + TextWeights.OTHER_GLUE * (
                not is_sign or new_line
            )
        if self.separator is None:
            weak = (
                TextWeights.FIRST_LINE if separator is Separator.LINE else TextWeights.FIRST_MARKUP
            )
            return TextWeights.FIRST_SIGN if is_sign else weak
        if separator == self.separator:
            return (
                TextWeights.SAME_SIGN + TextWeights.FIRST_NEW_LINE * new_line
                if is_sign
                else TextWeights.SAME_BREAK
            )
        return (
            TextWeights.OTHER_GLUE
            if self.is_followed_by_name(span)
            else TextWeights.OTHER_GLUE_LAST
        )

    def ends_affiliation(self, span: Span, glue: Glue) -> bool:
        """Whether a semicolon closes the affiliation of the names so far, and another follows."""
        if glue.separator is not Separator.SEMICOLON or self.separator is glue.separator:
            return False
        gap = self.window.text[self.spans[-1][1] : span[0]]
        is_place = len(self.spans) > 1 and (")" in gap or names_institution(gap))
        return (self.has_affiliations or is_place) and "\n" not in gap

    def is_followed_by_name(self, span: Span) -> bool:
        window = self.window
        start = window.after_glue(span[1])
        for _ in range(8):
            if not ((item := window.item_at(start)) and self.are_degrees(window.printed(item))):
                break
            start = window.after_glue(item[1])
        glue = read_glue(window.text[span[1] : start])
        usual = Separator.NONE != glue.separator == (self.separator or glue.separator)
        if not (glue.conjunction or glue.separator >= Separator.COMMA or usual):
            return False
        return window.likeness(self.name_at(start)) > items.STRONG
