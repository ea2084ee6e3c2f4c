"""The `sim` command. Commands are thin, and import the engine only when they run."""
