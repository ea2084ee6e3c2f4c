"""Sends joblib's tasks to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sim.errors import InputError, quote
from sim.version import STREAM, VERSION

WAIT_SECONDS = 8


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Runs within the block use the cluster whose scheduler is at `address`, if one is given."""
    if not address:
        yield
        return
    try:
        import distributed
    except ImportError:
        raise InputError(
            "cluster: Dask is not installed. Install cardsim's cluster extra."
        ) from None
    import joblib

    try:
        client: Any = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = "does not answer" if isinstance(error, OSError) else "is not an address"
        raise InputError(
            f"cluster: {quote(address)} {cause}. Start one with `dask scheduler`, and give its "
            "address, as in tcp://HOST:8786."
        ) from None
    with client:
        _check_workers(client)
        with joblib.parallel_config(backend="dask", client=client, n_jobs=-1):
            yield


def _check_workers(client: Any) -> None:
    def version_there() -> str:  # a local function travels whole, so it runs without cardsim
        try:
            from sim import version
        except ImportError:
            return "no cardsim"
        return f"cardsim {version.VERSION} (stream {version.STREAM})"

    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError:
        raise InputError(
            "cluster: it has no workers. Start some with `dask worker ADDRESS`."
        ) from None
    here = f"cardsim {VERSION} (stream {STREAM})"
    for worker, there in client.run(version_there).items():
        if there != here:
            raise InputError(
                f"cluster: worker {worker} has {there}, but this is {here}. "
                "Install the same version on every worker."
            )
