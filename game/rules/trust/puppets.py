"""One person behind many accounts, pushing the same tags from each.

An address only says whom to compare. The evidence is the tags that the accounts share.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log

from game.rules.trust.agreement import HALF_HEARTED, Fit
from game.rules.trust.assessment import Kind, Reason
from game.rules.trust.evidence import Evidence, Player
from game.rules.trust.favourites import Favourite
from game.rules.trust.odds import Rate, Suspicion, either, log_sum
from jobs.wording import counted

PUSHING = Rate(0.72, 12)
# Accounts are compared with this many that joined from their address just before, and just after.
NEIGHBOURS = 4
# The chance beforehand that a given tag is one that a neighbour pushes.
PUSHED = 0.05
# Accounts that began rounds in this many of the same slots, in different games, are two people.
SLOT_SECONDS = 20
SHARED_SLOTS = 3


def many_accounts(
    evidence: Evidence, favourites: Mapping[int, list[Favourite]], fits: Mapping[int, Fit]
) -> Iterator[Suspicion]:
    from scipy.special import expit

    pushes = {
        player: {favourite.tag: favourite.evidence(PUSHING) for favourite in found}
        for player, found in favourites.items()
    }
    for player, neighbours in _possibly_one_person(evidence):
        shared = []
        for favourite in favourites.get(player, ()):
            tag = favourite.tag
            theirs = [pushes[other][tag] for other in neighbours if tag in pushes.get(other, ())]
            fellows = sum(push > 0 for push in theirs)
            if fellows and pushes[player][tag] > 0:
                chance = expit(log_sum(theirs) + log(PUSHED / len(neighbours)))
                support = either(min(float(chance), 0.99), pushes[player][tag], 0)
                shared.append((support, fellows, favourite))
        if shared:
            _, fellows, first = max(shared, key=lambda found: found[0])
            pets = [favourite.tag for *_, favourite in shared]
            rest = fits.get(player, Fit()).evidence(HALF_HEARTED, ignoring=pets)
            sentence = (
                f"Typed “{first.tag}” on {first.times} of {first.clips} clips, where "
                f"others type it on {first.usual:.0%}. It is also a favourite of "
                f"{counted(fellows, 'more account')} made at the same address."
            )
            total = sum(support for support, *_ in shared) + min(rest, 1.0)
            yield Suspicion(player, total, Reason(Kind.MANY_ACCOUNTS, sentence))


def _possibly_one_person(evidence: Evidence) -> Iterator[tuple[int, list[int]]]:
    slots: dict[int, set[int]] = defaultdict(set)
    for listening in evidence.listenings:
        slots[listening.player].add(int(listening.time // SLOT_SECONDS))
    met = {(turn.player, turn.partner) for turn in evidence.turns if turn.partner_kind == "person"}
    addresses: dict[str, list[Player]] = defaultdict(list)
    for player in evidence.players:
        if player.address and player.id in slots:
            addresses[player.address].append(player)

    def two_people(one: int, other: int) -> bool:
        return (one, other) not in met and len(slots[one] & slots[other]) >= SHARED_SLOTS

    for players in addresses.values():
        ids = [player.id for player in sorted(players, key=lambda p: (p.joined, p.id))]
        for place, one in enumerate(ids):
            near = ids[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
            yield one, [other for other in near if other != one and not two_people(one, other)]
