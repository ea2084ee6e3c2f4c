"""The language of questions: from text to checked integer terms."""
