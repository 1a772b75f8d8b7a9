"""Finds sentences that are false either before or after this version is tagged.

A word list would object to "1.2.3 keeps pending approvals". So the patterns here are small grammars in which the
version is what is said to be pending. They run on whole paragraphs, with each version replaced by one mark.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from pytest_olympus.findings import Finding
from pytest_olympus.release import codes
from pytest_olympus.release.outline import Block, by_entry, plain, read_blocks
from pytest_olympus.release.version import Version

_THIS, _OTHER = "\ue000", "\ue001"

_NOUN = r"(?:(?:git |github |patch |stable )?(?:release|version|tag|candidate))"
_AUXILIARY = (
    r"(?:(?:is|was|must|should)(?:n't)?|hasn't|has(?! (?:an? )?(?:pending|planned|future))"
    r"|remains|stays|will|won't|may|can't|cannot)"
)
_FILLER = r"(?:not|yet|never|still|now|already|just|currently|only|soon|also|be|been|being|to|about|going|an?|the|our)"
_DONE = r"(?:(?:tagged|published|released|shipped|merged)(?! (?:under|as|with|together)\b))"
_AWAITED = (
    r"(?:upcoming|forthcoming|unreleased|untagged|unpublished|unmerged|pending|planned|future|tbd|tba|coming soon"
    r"|in (?:development|preparation|progress)|under development)"
)
_STEP = r"(?:publication|publishing|release|tagging|tag|validation|review|approval)"
_STATE = (
    rf"(?:{_DONE}|{_AWAITED}|next {_NOUN}|created yet|(?:current|latest) published {_NOUN}"
    rf"|(?:awaiting|waiting for|ready for|forbidden from|scheduled for) {_STEP}"
    r"|ready to (?:tag|publish|release|ship))"
)
_PREDICATE = (
    rf"(?:{_AUXILIARY}(?: {_FILLER}){{0,5}} {_STATE}|is out(?! of)|awaits {_STEP}|has no {_NOUN} yet"
    r"|(?:is (?:now|already|not yet)|isn't yet) (?:out|available|live)|is(?: not|n't) (?:out|available) yet"
    r"|(?:does not|doesn't) (?:yet )?exist|already exists|will ship(?= soon| next|\.))(?![\w-])"
)
_END = r"(?= ?(?:[).,;|!]|$))"
_LABEL = rf"(?:{_AWAITED}(?: {_STEP})?|(?:not yet|not|already|to be) {_DONE}(?: yet)?|{_DONE}|next {_NOUN}|next)"
_BARE = rf"(?:{_AWAITED} {_STEP}|(?:not yet|not|already) {_DONE}(?: yet)?)"
_SEPARATOR = r" ?[-–—:(|,] ?"
_ASIDE = r"(?: \([^()]{1,80}\)|, [^,.]{1,80},|, which| that)?"
_GAP = rf"(?:(?![.!?] )[^{_OTHER}|]){{1,200}}?"

# What follows the version, and what precedes it. Each is tried only where the version is named.
_AFTER = rf"(?: {_NOUN})?(?:{_ASIDE} {_PREDICATE}|{_SEPARATOR}(?:status: )?{_LABEL}{_END}| {_BARE}{_END})"
_RELATIVE = rf"(?: {_NOUN})?,? \(?which {_AUXILIARY}(?: {_FILLER}){{0,5}} (?:{_DONE}|un{_DONE})"
_LATER = rf"{_GAP}(?:,? (?:and|but)(?: it)?|[.;] it) {_PREDICATE}"
_BEFORE = (
    rf"(?:\b(?:{_AWAITED}|not[ -]yet[ -]{_DONE}|(?:already|just|newly)[ -]{_DONE})(?: {_NOUN}(?: of| is| will be)?)? "
    rf"|\b(?:{_AWAITED}|next) {_NOUN}(?:{_SEPARATOR}| is | will be | )"
    rf"|(?:^|\| ){_AWAITED} ?[-–—:(] ?"
    r"|\b(?:do not|don't|never|must not|will|plan to|about to) (?:yet )?(?:tag|publish|release)(?: or \w+)? "
    rf"|\b(?:we|have|has|haven't|hasn't)(?: {_FILLER}){{0,3}} {_DONE} "
    r"|\b(?:coming|will (?:ship|land|arrive|be released)) (?:in|with|as) |\bplanned for "
    rf"|\bno {_NOUN} (?:yet |exists )?for )(?:{_NOUN} )?$"
)
_CONDITION = (
    r"\b(?:if|when|whenever|once|after|before|whether|unless|(?:check|confirm|verify|sure) that)"
    rf" (?:the )?(?:{_NOUN} )?$"
)
_SUBJECT = r"(?:^|[.!?;:] )(?:the )?(?:\w+ )?$"
_OBJECT = r"\b(?:in|of|since|from|with|by|than|after|before|on) (?:version )?$"
_STATUS = rf"(?:(?:release )?status: {_LABEL}|not yet {_DONE}|unreleased|do not (?:publish|tag|release)(?: yet)?){_END}"

_CURRENT = (
    r"(?:current|latest|newest)(?: (?:stable|public|published|supported))? (?:release|version|beta|prerelease|tag)"
)
_IS_CURRENT = (
    rf" (?:(?:is|remains) (?:still )?(?:the {_CURRENT}(?! (?:of|that|to|with|for)\b)|current{_END})"
    r"|\((?:current|latest)\))"
)
_CURRENT_IS = rf"(?:^|[.!?;|] |\b(?:the|our) ){_CURRENT}(?: is |{_SEPARATOR})$"

_REACH = 80
_WORTH_PARSING = re.compile(r"this\s+(?:release|version|tag)|current|latest|newest", re.IGNORECASE)


def judge_document(text: str, file: str, version: Version) -> list[Finding]:
    if version.number not in text and not _WORTH_PARSING.search(text):
        return []
    blocks = read_blocks(text)
    title = next((plain(block.text).lower() for block in blocks if block.level == 1), "")
    names = {"version", "release", "tag", *re.findall(r"[\w-]+", title)}
    findings: dict[tuple[str, int], Finding] = {}
    for entry, block in by_entry(blocks, version):
        if block.kind != "code":
            for finding in _Passage(block, entry, version).judge(file, names):
                findings.setdefault((finding.code, finding.line or 0), finding)
    return list(findings.values())


class _Passage:
    """A paragraph or heading on one line. `marked` is as long as `text`, so that a match's offset gives its line."""

    def __init__(self, block: Block, entry: str | None, version: Version) -> None:
        lines = [plain(line) for line in block.text.split("\n")]
        self.text = " ".join(lines)
        self.starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self.line, self.version = block.line, version
        self.own_entry = entry == version.number
        self.history = entry is not None and not self.own_entry
        self.mentions = [(match.span(), match[1] == version.number) for match in version.mention.finditer(self.text)]
        self.marked = self._mark()
        if not self.history:
            selves = re.finditer(r"\bthis (?:release|version|tag)\b", self.text, re.IGNORECASE)
            self.mentions += [(match.span(), True) for match in selves]

    def _mark(self) -> str:
        characters = list(self.text)
        for (start, end), own in self.mentions:
            characters[start:end] = (_THIS if own else _OTHER) * (end - start)
        return "".join(characters)

    def judge(self, file: str, names: set[str]) -> Iterator[Finding]:
        number = self.version.number
        advice = "is false either before or after tagging; say what the version holds, not how far its release has come"
        if self.own_entry and re.match(_STATUS, self.text, re.IGNORECASE):
            yield codes.STATE_CLAIM.error(f"{self._quote(0)} {advice}", file, self.line)
        for (start, end), own in self.mentions:
            before, after = self.marked[max(0, start - _REACH) : start], self.marked[end : end + 4 * _REACH]
            line = self.line + bisect_right(self.starts, start) - 1
            if own and _claims_state(before, after):
                yield codes.STATE_CLAIM.error(f"{self._quote(start)} {advice}", file, line)
            elif not own and not self.history and _claims_current(before, after, names):
                message = f"{self._quote(start)} calls another version current; this one is {number}"
                yield codes.STALE_VERSION.error(message, file, line)

    def _quote(self, offset: int) -> str:
        """The sentence around an offset."""
        before = re.split(r"[.!?|] ", self.text[max(0, offset - _REACH) : offset])[-1]
        after = self.text[offset : offset + 2 * _REACH]
        sentence = re.split(r"(?<=[.!?]) (?![Ii]t )|\| \|", after)[0]
        return f'"{(before + sentence).strip()}"'


def _claims_state(before: str, after: str) -> bool:
    def precedes(pattern: str) -> bool:
        return bool(re.search(pattern, before, re.IGNORECASE))

    def follows(pattern: str) -> bool:
        return bool(re.match(pattern, after, re.IGNORECASE))

    if precedes(_CONDITION):
        return False
    if precedes(_BEFORE):
        return True
    if follows(_RELATIVE):
        return True
    # In "the cache added in 1.2.3 is still pending", the subject is the cache.
    if precedes(_OBJECT) and not precedes(rf"\b{_STEP} of (?:version )?$"):
        return False
    return follows(_AFTER) or (precedes(_SUBJECT) and follows(_LATER))


def _claims_current(before: str, after: str, names: set[str]) -> bool:
    if re.search(_CURRENT_IS, before, re.IGNORECASE):
        return True
    # In "Node 22.1.0 is the latest release", the version is not the pack's.
    owner = re.search(r"([\w-]+) $", before)
    return (not owner or owner[1].lower() in names) and bool(re.match(_IS_CURRENT, after, re.IGNORECASE))
