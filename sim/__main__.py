"""The entry point. It imports inside a guard, so that an early Ctrl-C is quiet too."""


def start() -> None:
    try:
        from sim.cli.main import main

        main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    start()
