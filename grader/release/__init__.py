"""What students are given: the starter, targets as plain numbers, and the engine."""
