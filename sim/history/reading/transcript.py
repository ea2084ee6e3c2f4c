"""Reads one hand of Full Tilt, PokerStars or GGPoker text, and checks that its chips balance."""

import re
from collections.abc import Iterator, Sequence
from sys import intern

from sim.errors import quote
from sim.history.money import PLAY_MONEY, decimal
from sim.history.reading.dialects import FULL_TILT, POKERSTARS, Dialect
from sim.history.reading.faults import CANCELLED, TRUNCATED, UNBALANCED, UNREADABLE, BadHandError
from sim.history.reading.header import read_header
from sim.history.reading.hero import Heading
from sim.history.reading.ledger import Ledger, Player
from sim.history.reading.spelling import AMOUNT, amount, cards

MOST_SEATS = 23

_SEAT = re.compile(rf"Seat (\d\d?): (.+) \(({AMOUNT})(?: in chips)?(?:, [^()]*)?\)")
_TABLE = re.compile(r"Table '(.*)'")
_BUTTON = re.compile(r"(?:Table .*Seat|The button is in seat) #(\d\d?)(?: is the button)?")
_UNCALLED = re.compile(rf"Uncalled bet (?:of )?\(?({AMOUNT})\)? returned to (.+)")
_ADDED = re.compile(rf"(?:Cash Drop to Pot ?: total|STP added:) ({AMOUNT})")
_CANCELLED = re.compile(r"Hand (?:#\d+ )?(?:has been |was )?cancell?ed\.?")
_STREET = re.compile(r"\*\*\* (FIRST |SECOND |THIRD )?(FLOP|TURN|RIVER)( \d)? \*\*\*([^({]*)")
_BOARD_SIZES = {"FLOP": 3, "TURN": 4, "RIVER": 5}
_BRACKETS = re.compile(r"(?: +\[[^\]]*\])*")
_BOARD = re.compile(r"Board:? \[([^\]]*)\]")
_TOTAL = re.compile(rf"Total pot ({AMOUNT})")
_FEE = re.compile(rf"\| (?!Main|Side|STP)[A-Za-z ]+ ({AMOUNT})")
_WINNINGS = re.compile(rf"\b(?:won|collected) \(({AMOUNT})\)")
_REVEALED = re.compile(r"\b(?:showed|mucked) \[([^\]]*)\]")
_LONGEST_LINE = 400


def read_transcript(text: str) -> tuple[Heading, Ledger]:
    first, *rest = text.replace("\xa0", " ").replace("\u202f", " ").split("\n")
    heading, is_full_tilt = read_header(first)
    lines = (line for it in rest if (line := it.strip()[:_LONGEST_LINE]))
    transcript = _Transcript(FULL_TILT if is_full_tilt else POKERSTARS)
    transcript.read_play(lines)
    transcript.read_summary(list(lines))
    if transcript.table:
        heading = heading._replace(table=intern(transcript.table))
    if transcript.is_play_money and not heading.venue.tournament:
        heading = heading._replace(venue=heading.venue._replace(currency=PLAY_MONEY))
    return heading, transcript.ledger


class _Transcript:
    def __init__(self, dialect: Dialect) -> None:
        self.ledger = Ledger()
        self.table = ""
        self.is_play_money = False
        self._dialect = dialect
        self._has_plain_names = True
        """Whether every name ends at the first separator in a line."""
        self._is_dealt = False
        self._has_second_board = False
        self._antes: list[tuple[Player, int]] = []
        self._big_blind = 0
        self._top_ups: list[tuple[Player, int]] = []

    def read_play(self, lines: Iterator[str]) -> None:
        """Reads up to the summary."""
        players, dialect = self.ledger.players, self._dialect
        for line in lines:
            name = line.partition(dialect.after_name)[0]
            is_plain = self._has_plain_names and name in players
            if is_plain and (action := dialect.action(line[len(name) :])):
                self._act(players[name], *action)
            elif line.startswith("*** SUMMARY"):
                return
            elif not self._read_notice(line):
                for player, words in self._named_in(line):
                    if action := dialect.action(words):
                        self._act(player, *action)
                        break
        raise BadHandError(TRUNCATED, "it ends before its summary")

    def _named_in(self, text: str) -> list[tuple[Player, str]]:
        """Each player whose name starts the text, with the rest of it. The longest is first."""
        players = self.ledger.players
        names = sorted(filter(text.startswith, players), key=len, reverse=True)
        return [(players[name], text[len(name) :]) for name in names]

    def _read_notice(self, line: str) -> bool:
        """Reads a line that does not start with a player, if this is one."""
        ledger = self.ledger
        if not self._is_dealt and (match := _SEAT.match(line)):
            self._seat(Player(match[2].strip(), int(match[1]), amount(match[3])))
        elif line.startswith("*** ") and " ***" in line:
            self._deal(line)
        elif line.startswith("Dealt to "):
            for player, rest in self._named_in(line.removeprefix("Dealt to ").lstrip()):
                if _BRACKETS.fullmatch(rest):
                    player.is_dealt_in = True
                    if ledger.is_first_round and not player.dealt:
                        player.dealt = cards(rest)
                    break
        elif (match := _UNCALLED.fullmatch(line)) and match[2].strip() in ledger.players:
            ledger.take_back(ledger.players[match[2].strip()], amount(match[1]))
        elif not ledger.players and (match := _TABLE.match(line)):
            self.table, self.is_play_money = match[1], "(Play Money)" in line[match.end() :]
            if match := _BUTTON.fullmatch(line):
                ledger.button = int(match[1])
        elif match := _BUTTON.fullmatch(line):
            ledger.button = int(match[1])
        elif match := _ADDED.fullmatch(line):
            ledger.added += amount(match[1])
        elif _CANCELLED.fullmatch(line):
            raise BadHandError(CANCELLED, "the site called it off")
        else:
            return False
        return True

    def _seat(self, player: Player) -> None:
        players = self.ledger.players
        if player.name in players:
            raise BadHandError(UNREADABLE, f"{quote(player.name)} has two seats")
        if len(players) == MOST_SEATS:
            raise BadHandError(UNREADABLE, f"it has more than {MOST_SEATS} seats")
        players[player.name] = player
        self._has_plain_names &= self._dialect.after_name not in player.name

    def _deal(self, line: str) -> None:
        ledger, self._is_dealt = self.ledger, True
        ledger.end_round()
        if match := _STREET.match(line):
            if match[1] in ("SECOND ", "THIRD ") or match[3] not in (None, " 1"):
                self._has_second_board = True
                return
            dealt = cards(match[4])
            is_whole = len(dealt) >= _BOARD_SIZES[match[2]]
            ledger.board = dealt if is_whole else (*ledger.board, *dealt)

    def _act(self, player: Player, verb: str, what: str) -> None:
        ledger = self.ledger
        match verb:
            case "fold":
                ledger.fold(player)
            case "check":
                ledger.check(player)
            case "call":
                ledger.call(player, amount(what))
            case "bet":
                ledger.raise_to(player, player.in_round + amount(what))
            case "raise":
                ledger.raise_to(player, amount(what))
            case _:
                return self._act_out_of_turn(player, verb, what)
        ledger.has_two_boards_in_play = self._has_second_board
        return None

    def _act_out_of_turn(self, player: Player, verb: str, what: str) -> None:
        match verb:
            case "collect":
                player.collected += amount(what)
            case "show":
                player.shown = max(player.shown, cards(what), key=len)
            case "draw":
                self.ledger.end_round()
            case "cash out" | "insured":
                player.cash_out += amount(what)
            case "premium":
                player.cash_out -= amount(what)
            case "top up":
                self._top_ups.append((player, amount(what)))
            case _:
                self._post(player, verb, amount(what))

    def _post(self, player: Player, verb: str, size: int) -> None:
        ledger, live = self.ledger, size
        match verb:
            case "ante":
                self._antes.append((player, size))
                ledger.post(player, size)
                return
            case "small blind" if self._is_small_blind(player):
                ledger.small_blind = player
            case "small blind" | "dead blind":
                live = 0
            case "big blind":
                ledger.big_blind = ledger.big_blind or player
                self._big_blind = max(self._big_blind, size)
            case "both blinds":
                live = min(size, self._big_blind)
            case "straddle":  # given as a total, like a raise
                size = live = size - player.in_round
        ledger.post(player, size, live=live, dead=size - live)

    def _is_small_blind(self, player: Player) -> bool:
        """PokerStars words a missed small blind, which is dead, like the real one."""
        ledger = self.ledger
        if ledger.small_blind or not ledger.big_blind:
            return not ledger.small_blind
        seats = list(ledger.players.values())
        is_next_to_it = seats[seats.index(ledger.big_blind) - 1] is player
        return is_next_to_it and (len(seats) == 2 or player.seat != ledger.button)

    def read_summary(self, lines: Sequence[str]) -> None:
        ledger = self.ledger
        totals = next(filter(None, map(_TOTAL.match, lines)), None)
        if not totals:
            raise BadHandError(TRUNCATED, "its summary gives no total pot")
        if len(ledger.players) < 2:
            raise BadHandError(TRUNCATED, "it lists fewer than two seats")
        pot, fees = amount(totals[1]), sum(map(amount, _FEE.findall(totals.string)))
        if ledger.paid_out == pot:  # trackers export the pot as it is after the rake
            pot += fees
        if board := next(filter(None, map(_BOARD.match, lines)), None):
            # PokerStars has been known to print a player's cards in place of the flop.
            ledger.board = max(cards(board[1]), ledger.board, key=len)
        if len(self._antes) == 1:  # one player antes for the whole table
            ((player, ante),) = self._antes
            player.dead += ante

        bettor, uncalled = ledger.uncalled()
        if ledger.pot - uncalled == pot:  # some sites return a bet without a word
            ledger.take_back(bettor, uncalled)
        if ledger.pot != pot:
            raise BadHandError(
                UNBALANCED, f"{decimal(ledger.pot)} was bet, but the pot is {decimal(pot)}"
            )

        is_paid = ledger.paid_out + fees == pot
        if not is_paid or len(ledger.live) > 1:
            self._read_results(lines, with_winnings=not is_paid)
        if ledger.paid_out + fees != pot:
            raise BadHandError(
                UNBALANCED,
                f"{decimal(ledger.paid_out)} was won and {decimal(fees)} raked, but the pot is "
                f"{decimal(pot)}",
            )
        for player, size in self._top_ups:
            # Chips that were bought after the seats were listed can be in play already.
            player.stack += size * (player.paid > player.stack)
        ledger.check_stacks()

    def _read_results(self, lines: Sequence[str], *, with_winnings: bool) -> None:
        """Takes from the summary what the play left out: folds, mucked cards and winnings."""
        winnings: dict[Player, int] = {}
        for line in lines:
            seat, _, text = line.partition(": ")
            for player, result in self._named_in(text.lstrip()):
                if seat != f"Seat {player.seat}":
                    continue
                player.has_folded |= "folded" in result
                if match := _REVEALED.search(result):
                    player.shown = max(player.shown, cards(match[1]), key=len)
                won = sum(map(amount, _WINNINGS.findall(result)))
                if "player cashed out" in result:
                    player.forgone = max(0, won - player.collected)
                else:
                    winnings[player] = winnings.get(player, 0) + won
        if with_winnings:
            for player, won in winnings.items():
                player.collected = player.collected or won
