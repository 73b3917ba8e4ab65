"""The sites that are timed. All their music, players and results are made up."""
