"""Reads a deck list as card shops and game clients export it: "4 Lightning Bolt"."""

import re
from typing import NamedTuple

from sim.core.cards import plain
from sim.engine.values import squash
from sim.errors import InputError, notice, quote

_LONGEST_LINE = 300
_COUNT_FIRST = re.compile(r"(?:[x×] ?)?([0-9]{1,9})(?: ?[x×](?= ))?[ ,;]+(.+)", re.I)
_COUNT_LAST = re.compile(r"(.+?)(?: [x×] ?|[,;] ?)([0-9]{1,9})", re.I)
_PRINTING = re.compile(r"(?: (?:\([A-Z0-9]{2,6}\)|\[[A-Z0-9]{2,6}\])(?: \S*\d\S*)?)?(?: \*\w\*)?$")
_HEADING = re.compile(r"([^\W\d][^():]*?) ?(?:\((\d{1,9})\):?|: ?(\d{1,9})?)?")
_COMMENT = re.compile(r"(?:^|\s)#(?=\s|$).*|^(?:#|//).*")

_MAIN = {"deck", "main", "maindeck", "mainboard", "decklist"}
_SET_ASIDE = {"sideboard", "side", "sidedeck", "maybeboard", "extradeck", "commander", "companion"}
_TYPES = {"land", "creature", "spell", "instant", "sorcery", "sorceries", "artifact", "enchantment"}
_COLUMN_TITLES = {"count", "quantity", "qty", "amount", "name", "card", "cardname"}
_SIDEBOARD_CARDS = 15


class Line(NamedTuple):
    name: str
    copies: int
    heading: str = ""


def read_line(text: str) -> Line | None:
    """The card on one line, without its set and collector's number."""
    if match := _COUNT_FIRST.fullmatch(text):
        count, name = match.groups()
    elif match := _COUNT_LAST.fullmatch(text):
        name, count = match.groups()
    else:
        return None
    name = name[1:-1] if name[0] == name[-1] == '"' else name
    return Line(_PRINTING.sub("", name).strip(), int(count))


def read_deck_list(text: str) -> list[Line]:
    """The main deck, with each card once. A heading such as "Lands (24)" stays with its cards."""
    blocks: list[list[Line]] = [[]]
    heading, has_headings, set_aside = "", False, 0
    for number, written in enumerate(text.splitlines(), 1):
        line = _tidy(written, number)
        if line is None:
            continue
        if not line:
            blocks += [[]] * bool(blocks[-1])
            # A game client ends these short sections with a blank line alone.
            heading = "" if squash(heading) in ("about", "commander", "companion") else heading
        elif card := read_line(re.sub(r"^SB: ?", "", line, flags=re.I)):
            if squash(heading) in _SET_ASIDE or line[:3].upper() == "SB:":
                set_aside += card.copies
            else:
                blocks[-1].append(card._replace(heading=heading))
        elif squash(heading) != "about" or squash(line) in _MAIN:
            heading, has_headings = _heading(line, number), True

    blocks = [block for block in blocks if block]
    if not blocks:
        raise InputError("the deck list has no cards. Write one a line, as in 4 Lightning Bolt.")
    last = sum(card.copies for card in blocks[-1])
    if set_aside:
        notice(f"The deck leaves out {set_aside} cards that are listed outside the main deck.")
    elif len(blocks) == 2 and not has_headings and last <= _SIDEBOARD_CARDS:
        notice(
            f"The {last} cards after the blank line count as part of the deck. "
            "If they are a sideboard, write Sideboard above them."
        )
    copies: dict[tuple[str, str], int] = {}
    for block in blocks:
        for name, count, section in block:
            copies[name, section] = copies.get((name, section), 0) + count
    return [Line(name, count, section) for (name, section), count in copies.items()]


def _tidy(written: str, number: int) -> str | None:
    """A line with single spaces and no comment, or None for one that says nothing."""
    if len(written) > _LONGEST_LINE:
        raise InputError(
            f"line {number} of the deck list is over {_LONGEST_LINE} characters. "
            "Put each card on its own line."
        )
    line = " ".join(plain(written).replace("\t", " ").split()).replace("’", "'").strip(",; ")
    if squash(bare := line.lstrip("/#! ").rstrip(":")) in _SET_ASIDE | _MAIN:
        return bare
    words = {squash(word) for word in re.split("[,; ]+", line.replace('"', ""))}
    is_title = len(words) > 1 and words <= _COLUMN_TITLES
    kept = _COMMENT.sub("", line).strip()
    return None if is_title or (line and not kept.strip("-=_* ")) else kept


def _heading(line: str, number: int) -> str:
    match = _HEADING.fullmatch(line)
    name = match[1].lower() if match else ""
    known = _MAIN | _SET_ASIDE | _TYPES | {"about"}
    if not match or not (match[1] != line or {squash(name), squash(name)[:-1]} & known):
        raise InputError(
            f"line {number} of the deck list, {quote(line)}, has no count. Write a card like "
            "4 Lightning Bolt, end a heading with a colon, or start a comment with #."
        )
    return "" if squash(name) in _MAIN else name
