"""The `draw` kind: any question about cards dealt from any deck."""
