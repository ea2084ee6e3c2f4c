"""A game for one player, dealt a card at a time. The screen and keys are in `sim.cli`."""
