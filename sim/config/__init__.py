"""From YAML, JSON or a mapping to a validated study."""
