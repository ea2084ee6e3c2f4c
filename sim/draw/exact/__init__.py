"""Exact answers, counted from the same terms that the sampler deals."""
