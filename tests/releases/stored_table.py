"""A stored game, played on without a server: real deals, and every event recorded."""

from random import Random

from game import dealing, leases
from game.recording import Entry, record
from game.rules import state
from tests.game.rules.table import Table


class StoredTable(Table):
    def __init__(self, game_id):
        (self.lease,) = leases.take_many([game_id], "a script")
        self.history, self.rng = list(self.lease.history), Random(game_id)
        self.game = state.rebuild(self.history)
        self.now = self.game.now

    def happen(self, event):
        number = len(self.history)
        super().happen(event)
        entry = Entry(self.lease.game_id, self.lease.epoch, number, [(event, self.game)])
        assert record([entry]) == [None]

    def deal(self, at):
        return dealing.deal(self.game, at, self.rng)

    def deal_bonus(self, at):
        return dealing.deal_bonus(self.game, at, self.rng)
