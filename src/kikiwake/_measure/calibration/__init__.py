"""How far a metric agrees with people, and the score that people would give."""
