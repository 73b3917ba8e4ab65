"""Do a player's tags suit the clips that they were given better than they suit any other clip?

A regression learns from the site itself what people tend to say of a clip, given what strangers
and a pretrained tagger said of it. So "sad" gets credit beside "slow" without a word list saying
so, and a tag that few people use, as in another language, counts neither way.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from game.rules.trust.descriptions import Description, Descriptions, is_known, tags_in
from game.rules.trust.evidence import Evidence
from game.rules.trust.odds import Score, log_sum
from jobs.batching import blocks
from tagging.cleaning.wordmap import WordMap

if TYPE_CHECKING:
    from scipy import sparse

# Only tags in common use are judged.
MOST_TAGS = 100
FEWEST_USERS = 4
FEWEST_USES = 12
# A word that the word map lacks may be from a minority's language, unless this share use it.
WIDELY_USED = 0.15
# What a clip's listeners said is pulled toward the site's average, as if by this many more.
IMAGINED_LISTENERS = 3.0
# The regression's penalty, in descriptions, on tags' links to themselves and to other tags.
OWN_PENALTY = 3.0
LINK_PENALTY = 60.0
# A tagger's word has this share of the pull of a unanimous crowd.
TAGGER_SCALE = 0.35
# No tag is ever less than this share as likely as usual: people mishear.
SLIP = 0.2
# One person's tags for one clip are not independent, so each counts for less than a whole.
TEMPER = 0.9
ROWS_AT_ONCE = 20_000

# Each maps the share of clips that someone describes in earnest to the share of such people.
HONEST = {0.98: 0.8, 0.8: 0.17, 0.55: 0.03}
CARELESS = {0.02: 0.5, 0.15: 0.5}
HALF_HEARTED = {0.1: 0.4, 0.3: 0.3, 0.5: 0.3}


@dataclass
class Fit:
    """How one player's tags suit their clips."""

    # For each clip, each judged tag's log ratio of its chance there to its chance anywhere.
    lifts: list[dict[str, float]] = field(default_factory=list)

    def evidence(self, efforts: Mapping[float, float], ignoring: Sequence[str] = ()) -> float:
        """The evidence that they make these `efforts`, and not an honest player's."""
        sums = np.array([sum(lifts.values()) for lifts in self.lifts])
        for tag in ignoring:
            sums -= [lifts.get(tag, 0) for lifts in self.lifts]
        ratios = np.exp(np.clip(TEMPER * sums, -10, 10))

        def log_likelihood(shares: Mapping[float, float]) -> float:
            earnest = np.array(list(shares))[:, None]
            each = np.log(earnest * ratios + 1 - earnest).sum(axis=1)
            return log_sum((each + np.log(list(shares.values()))).tolist())

        return log_likelihood(efforts) - log_likelihood(HONEST)

    @cached_property
    def suited(self) -> Score:
        lifts = [lift for clip in self.lifts for lift in clip.values()]
        return Score(sum(lift > 0 for lift in lifts), len(lifts))

    def summary(self) -> str:
        return f"{self.suited.right} of {self.suited.of} tags suited what others said of the clip"


class Agreement:
    def __init__(self, descriptions: Descriptions, evidence: Evidence, word_map: WordMap) -> None:
        self._rows = rows = descriptions.all
        self._tags = _common_tags(descriptions, word_map)
        self._said = _marks((row.own for row in rows), self._tags)
        self._seen = _marks((row.seen + row.echoed for row in rows), self._tags)
        clips, self._clip_of = np.unique([row.clip for row in rows], return_inverse=True)
        views = [
            {tag for text in evidence.tagger_views.get(clip, ()) for tag in tags_in(text, word_map)}
            for clip in clips.tolist()
        ]
        uses = Counter(tag for view in views for tag in view)
        self._views = _marks(views, sorted(uses, key=lambda t: (-uses[t], t))[:MOST_TAGS])
        self._not_strangers = _self_and_partners(rows, evidence)

    def fits(self, weights: Mapping[int, float]) -> dict[int, Fit]:
        """Everyone's fit, when each player's word counts for their weight, or else for 1."""
        fits: dict[int, Fit] = defaultdict(Fit)
        if not self._tags:
            return fits
        columns = {tag: column for column, tag in enumerate(self._tags)}
        trust = np.array([weights.get(row.player, 1.0) * bool(row.own) for row in self._rows])
        for part, lifts in self._lifts(trust):
            for row, lift in zip(self._rows[part], lifts, strict=True):
                if judged := {tag: lift.item(columns[tag]) for tag in row.own if tag in columns}:
                    fits[row.player].lifts.append(judged)
        return fits

    def _lifts(self, trust: NDArray) -> Iterator[tuple[slice, NDArray]]:
        usual = (self._said.T @ trust + 0.5) / (trust.sum() + 1)
        parts = list(blocks(len(trust), ROWS_AT_ONCE))
        hints = _Hints(self._said, self._views, self._clip_of, self._not_strangers, trust, usual)
        scale, width = _spread(usual), len(usual)

        def target(part: slice) -> NDArray:
            return (self._said[part].toarray() - usual) / scale

        gram = np.zeros((hints.width, hints.width))
        moments = np.zeros((hints.width, width))
        for part in parts:
            inputs = hints.of(part)
            weighted = inputs.T * trust[part]
            gram += weighted @ inputs
            moments += weighted @ target(part)
        # First each tag from strangers' use of that tag, then what is left from all the others.
        slopes = np.eye(hints.width, width) * moments.diagonal()
        slopes /= gram.diagonal()[:width] + OWN_PENALTY
        inverse = np.linalg.inv(gram + LINK_PENALTY * np.eye(hints.width))
        slopes += inverse @ (moments - gram @ slopes)

        for part in parts:
            inputs = hints.of(part)
            # Leave each description out of its own prediction.
            leverage = (((inputs @ inverse) * inputs).sum(axis=1) * trust[part])[:, None]
            predicted = (inputs @ slopes - leverage * target(part)) / (1 - leverage)
            chances = np.maximum(usual + scale * predicted, SLIP * usual)
            # A tag that the partner got in first was not theirs to choose.
            free = (self._seen[part].toarray() == 0) | (self._said[part].toarray() > 0)
            wordiness = ((chances * free).sum(axis=1) + 1e-9) / (free @ usual + 1e-9)
            yield part, np.log(chances / usual / wordiness[:, None])


class _Hints:
    """For each description, how strangers' tags and the tagger's differ from the usual."""

    def __init__(
        self,
        said: "sparse.csr_array",
        views: "sparse.csr_array",
        clip_of: NDArray,
        not_strangers: "sparse.csr_array",
        trust: NDArray,
        usual: NDArray,
    ) -> None:
        from scipy import sparse

        self.clip_of, self.usual, self.views = clip_of, usual, views
        trusted = sparse.diags_array(trust) @ said
        listeners = sparse.csr_array((np.ones(len(trust)), (clip_of, np.arange(len(trust)))))
        self.by_clip, self.by_insiders = listeners @ trusted, not_strangers @ trusted
        self.strangers = (listeners @ trust)[clip_of] - not_strangers @ trust
        self.viewed = views.sum(axis=1) > 0
        self.usual_view = (views.sum(axis=0) + 0.5) / (self.viewed.sum() + 1)
        self.width = len(usual) + views.shape[1]

    def of(self, part: slice) -> NDArray:
        clips, strangers = self.clip_of[part], self.strangers[part, None]
        uses = (self.by_clip[clips] - self.by_insiders[part]).toarray()
        people = (uses - strangers * self.usual) / (strangers + IMAGINED_LISTENERS)
        tagger = (self.views[clips].toarray() - self.usual_view) * self.viewed[clips, None]
        return np.hstack(
            [people / _spread(self.usual), TAGGER_SCALE * tagger / _spread(self.usual_view)]
        )


def _spread(chances: NDArray) -> NDArray:
    return np.sqrt(chances * (1 - chances) + 0.01)


def _common_tags(descriptions: Descriptions, word_map: WordMap) -> list[str]:
    uses = Counter(tag for row in descriptions.all for tag in row.own)
    users = Counter(
        tag for rows in descriptions.by_player.values() for tag in {t for r in rows for t in r.own}
    )
    common = [tag for tag in uses if uses[tag] >= FEWEST_USES and users[tag] >= FEWEST_USERS]
    many = WIDELY_USED * len(descriptions.by_player)
    common = [tag for tag in common if is_known(tag, word_map) or users[tag] >= many]
    return sorted(common, key=lambda tag: (-uses[tag], tag))[:MOST_TAGS]


def _marks(rows: Iterable[Iterable[str]], tags: Sequence[str]) -> "sparse.csr_array":
    from scipy import sparse

    columns = {tag: column for column, tag in enumerate(tags)}
    marked: list[int] = []
    ends = [0]
    for row in rows:
        marked.extend({column for tag in row if (column := columns.get(tag)) is not None})
        ends.append(len(marked))
    return sparse.csr_array((np.ones(len(marked)), marked, ends), shape=(len(ends) - 1, len(tags)))


def _self_and_partners(rows: Sequence[Description], evidence: Evidence) -> "sparse.csr_array":
    """Links each description to itself, and to that of anyone who heard the clip with them."""
    from scipy import sparse

    place = {(row.player, row.clip): number for number, row in enumerate(rows)}
    links = {(number, number) for number in range(len(rows))}
    for turn in evidence.turns:
        if turn.same and turn.partner is not None and turn.partner_kind == "person":
            mine, theirs = place.get((turn.player, turn.clip)), place.get((turn.partner, turn.clip))
            if mine is not None and theirs is not None:
                links.add((mine, theirs))
    ends = np.array(list(links), dtype=int).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(links)), tuple(ends)), shape=(len(rows), len(rows)))
