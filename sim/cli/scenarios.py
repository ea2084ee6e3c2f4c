"""`sim run`, `sim equity` and `sim new`."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.options import text_option
from sim.errors import InputError, quote

if TYPE_CHECKING:
    from sim.config.source import Source
    from sim.engine.study import Outcome


def run(
    configs: Annotated[
        list[str],
        typer.Argument(metavar="CONFIG...", help="YAML configs, or a result.json to repeat."),
    ],
    trials: options.Trials = None,
    precision: options.Precision = None,
    seed: options.Seed = None,
    method: options.Method = None,
    settings: Annotated[
        list[str] | None,
        text_option(
            "--set", "KEY=VALUE", "Change one key, such as rules.decks=2 or players.2=QQ+."
        ),
    ] = None,
    out: options.Out = "results",
    json: options.Json = False,
    jobs: options.Jobs = None,
    backend: options.Backend = "auto",
) -> None:
    """Run scenarios and save their tables under results/NAME/.

    \b
    Example:
      sim run configs/holdem_equity.yaml --trials 1e8 --set board=Qh7h2c
    """
    from sim.config.source import open_source, read_setting
    from sim.engine.study import check_resources, run_study
    from sim.report.folders import claimed, write_files
    from sim.report.formats import result_files

    resources = check_resources(jobs, backend)
    sources = [open_source(config) for config in configs]
    for key, value in map(read_setting, settings or ()):
        sources = [source.overridden(key, value, f"--set {key}") for source in sources]
    flags = {"trials": trials, "precision": precision, "seed": seed, "method": method}
    sources = [with_flags(source, flags) for source in sources]
    studies = [source.study() for source in sources]
    folders = _folders(Path(out), configs, [study.scenario.name for study in studies])

    outcomes = []
    for source, study, folder in zip(sources, studies, folders, strict=True):
        with claimed(folder), source.placing_errors():
            outcomes.append(run_study(study, *resources))
            try:
                write_files(folder, result_files(outcomes[-1], pictures=not json))
            finally:  # a full disk must not cost the answer
                if not json:
                    _draw(outcomes[-1], after_another=len(outcomes) > 1)
        _say(f"Saved in {folder}")
    if json:
        _print_json(outcomes)


def equity(
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="A hand (AhKh), a range (QQ+,AKs) or random."),
    ],
    board: options.Board = "",
    dead: Annotated[str, text_option("--dead", "CARDS", "Cards known to be out of play.")] = "",
    game: options.Game = "holdem",
    opponents: Annotated[str, text_option("--opponents", "N", "Add so many random hands.")] = "",
    by: Annotated[
        list[str] | None,
        text_option("--by", "WHAT", "Break down by hand, next-card, category or flop."),
    ] = None,
    pot: Annotated[
        str, text_option("--pot", "AMOUNT", "The pot, with the bet that player 1 faces.")
    ] = "",
    call: Annotated[str, text_option("--call", "AMOUNT", "What player 1 must pay to call.")] = "",
    trips_beat_straight: options.TripsBeatStraight = False,
    trials: options.Trials = None,
    precision: options.Precision = None,
    seed: options.Seed = None,
    method: options.Method = None,
    json: options.Json = False,
    jobs: options.Jobs = None,
    backend: options.Backend = "auto",
) -> None:
    """Show each player's share of the pot. Writes no files.

    \b
    Examples:
      sim equity AhKh QsQd
      sim equity AhKh 'QQ+,AK' --board Qh7h2c --pot 150 --call 50
      sim equity --game omaha 'AA**' JdTd9c8c
    """
    from sim.config.source import Source
    from sim.engine.study import check_resources, run_study

    flags = {
        "board": board,
        "dead": dead,
        "game": game,
        "opponents": opponents,
        "by": ",".join(by or ()),
        "pot": pot,
        "call": call,
        "trips-beat-straight": trips_beat_straight,
        "trials": trials,
        "precision": precision,
        "seed": seed,
        "method": method,
    }
    seats = [player for player in players if player.lower() not in ("v", "vs", "vs.")]
    source = with_flags(Source({"kind": "equity", "players": seats}), flags)
    with source.placing_errors():
        outcome = run_study(source.study(), *check_resources(jobs, backend))
    if json:
        _print_json([outcome])
    else:
        _draw(outcome)


def new(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="Such as equity, hands or dealer.")],
) -> None:
    """Print a commented config to start from.

    \b
    Example:
      sim new equity > spot.yaml
    """
    from sim.config.kinds import kind_name, starter

    try:
        print(starter(kind_name(kind)), end="")
    except InputError as error:
        raise InputError(f"kind: {error}") from None


def with_flags(source: "Source", flags: Mapping[str, object]) -> "Source":
    """The source with a key overridden for each flag that was given."""
    for key, value in flags.items():
        if value:
            source = source.overridden(key, value, f"--{key}")
    return source


def _folders(out: Path, configs: Sequence[str], names: Sequence[str]) -> list[Path]:
    from sim.report.folders import folder_name

    taken: dict[str, str] = {}
    for config, name in zip(configs, names, strict=True):
        key = folder_name(name).casefold()
        if key in taken:
            raise InputError(
                f"{taken[key]} and {config} are both named {quote(name)}, so one would overwrite "
                "the other. Give one another name."
            )
        taken[key] = config
    return [out / folder_name(name) for name in names]


def _draw(outcome: "Outcome", *, after_another: bool = False) -> None:
    from sim.report.console import Screen
    from sim.report.terminal import draw

    screen = Screen()
    if after_another:
        screen.line()
    draw(outcome, screen)


def _print_json(outcomes: Sequence["Outcome"]) -> None:
    """One result, or a list if there are several."""
    from sim.report.formats import as_json
    from sim.report.result import Result

    results = [Result(outcome).to_dict() for outcome in outcomes]
    print(as_json(results if len(results) > 1 else results[0]), end="")


def _say(message: str) -> None:
    from sim.report.text import printable

    print(printable(message), file=sys.stderr)
