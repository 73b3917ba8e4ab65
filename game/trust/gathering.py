"""Reading what trust is judged from out of the database."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from random import Random
from typing import NamedTuple

from django.db.models import Case, Count, Max, OuterRef, QuerySet, Subquery, When

from game.games import typed_modes
from game.models import Complaint, Seat, Turn
from game.opinions import in_play
from game.rules import trust
from game.rules.speech import tagger_script
from game.trust.checks import established
from jobs.runs import Run
from tagging.affinities import affinities_of
from tagging.cleaning.answers import Answer, asked_about
from tagging.cleaning.wordmap import WordMap
from tagging.gathering import gather_evidence
from tagging.models import Annotation, Annotator, Listening
from tagging.profile import Pool
from tagging.taggers import MUSICNN
from tagging.visibility import sealed_clips

MOST_LISTENINGS = 100_000
# So that one tireless script cannot crowd everyone else out.
MOST_EACH = 2_000
MOST_TAGGER_VIEWS = 10_000
PLAYERS_AT_ONCE = 200


class Gathered(NamedTuple):
    evidence: trust.Evidence
    # The players to judge. Any others are there only to be compared with.
    judged: set[int]


def gather(run: Run, word_map: WordMap) -> Gathered:
    """The histories of those who played last, which on most sites is everyone."""
    recent, judged = _recent_players()
    players: list[trust.Player] = []
    listenings: list[trust.Listening] = []
    turns: list[trust.Turn] = []
    answers: list[trust.Answer] = []
    verified: list[trust.Answer] = []
    for done, given in _in_batches(recent):
        run.progress("Reading how people played", done, len(recent))
        players += _players(given)
        listenings += _listenings(given)
        turns += _turns(given)
        answers += _answers(given.filter(mode=Listening.Mode.SURVEY), word_map)
        verified += _answers(given.filter(mode=Listening.Mode.VERIFY), word_map)
    evidence = trust.Evidence(
        players=players,
        listenings=listenings,
        turns=turns,
        answers=answers + verified,
        checks=list(_graded(run, verified, word_map)),
        reports=_reports(),
        tagger_views=_tagger_views(run, [one.clip for one in listenings], word_map),
    )
    return Gathered(evidence, judged)


def _recent_players() -> tuple[dict[int, int], set[int]]:
    """How many listenings each has, latest player first; and which of them to judge."""
    everyone = list(
        Listening.objects.filter(annotator__kind=Annotator.Kind.PLAYER)
        .values("annotator")
        .annotate(count=Count("pk"), last=Max("pk"))
        .order_by("-last")
        .values_list("annotator", "count")
    )
    loads = list(accumulate(min(count, MOST_EACH) for _, count in everyone))
    fit = sum(load <= MOST_LISTENINGS for load in loads)
    # Near the cut, a player's accomplices may be missing, and their flag would be lifted.
    judged = fit if fit == len(everyone) else sum(load <= MOST_LISTENINGS / 2 for load in loads)
    return dict(everyone[:fit]), {player for player, _ in everyone[:judged]}


def _in_batches(counts: dict[int, int]) -> Iterator[tuple[int, QuerySet[Listening]]]:
    tireless = [player for player, count in counts.items() if count > MOST_EACH]
    for done, player in enumerate(tireless):
        theirs = Listening.objects.filter(annotator=player)
        first = theirs.order_by("-pk").values_list("pk", flat=True)[MOST_EACH - 1]
        yield done, theirs.filter(pk__gte=first)
    others = [player for player, count in counts.items() if count <= MOST_EACH]
    for start in range(0, len(others), PLAYERS_AT_ONCE):
        batch = others[start : start + PLAYERS_AT_ONCE]
        yield len(tireless) + start, Listening.objects.filter(annotator__in=batch)


def _players(given: QuerySet[Listening]) -> Iterator[trust.Player]:
    people = Annotator.objects.filter(pk__in=given.values("annotator")).order_by("pk")
    for pk, address, joined in people.values_list("pk", "user__address_digest", "user__joined_at"):
        yield trust.Player(pk, address or "", joined.timestamp() if joined else 0.0)


def _listenings(given: QuerySet[Listening]) -> Iterator[trust.Listening]:
    given = given.filter(mode__in=typed_modes()).order_by("pk")
    # Words first, so that none is newer than our copy of what its author had been shown.
    typed = defaultdict(list)
    words = Annotation.objects.filter(listening__in=given).order_by("pk")
    for pk, text, shown_before in words.values_list("listening", "text", "shown_before"):
        typed[pk].append((text, shown_before))
    for pk, player, clip, began, mode, shown, heard in given.values_list(
        "pk", "annotator", "clip", "created_at", "mode", "shown", "heard"
    ):
        yield trust.Listening(player, clip, began.timestamp(), mode, typed[pk], shown, heard)


def _turns(given: QuerySet[Listening]) -> Iterator[trust.Turn]:
    seat = Seat.objects.filter(game=OuterRef("game"))
    turns = Turn.objects.filter(listening__in=given).annotate(
        room=Subquery(seat.values("room")[:1]),
        submitted=Case(When(tagger__is_submitted=True, then="tagger")),
    )
    for *facts, began, game, room, submitted in turns.values_list(
        *("annotator", "clip", "partner", "partner_kind", "with_friend", "same", "vote"),
        *("listening__created_at", "game", "room", "submitted"),
    ):
        yield trust.Turn._make([*facts, began.timestamp(), game, room or "", submitted])


def _answers(given: QuerySet[Listening], word_map: WordMap) -> Iterator[trust.Answer]:
    replies = Annotation.objects.filter(
        listening__in=given.filter(heard=True), origin=Annotation.Origin.PROMPTED
    )
    for player, clip, text, value, mode in replies.values_list(
        "annotator", "clip", "text", "value", "listening__mode"
    ):
        if value is not None:
            about = asked_about(Answer(text, value, mode == Listening.Mode.SURVEY), word_map)
            yield trust.Answer(player, clip, about.tag, value if about.positive else 1 - value)


def _graded(run: Run, answers: list[trust.Answer], word_map: WordMap) -> Iterator[trust.Check]:
    """Every answer in Verify that other people have settled is a check, slipped in or not."""
    by_clip = defaultdict(list)
    for answer in answers:
        by_clip[answer.clip].append(answer)
    sealed = set(sealed_clips().values_list("pk", flat=True)) if answers else set()
    for evidence in gather_evidence(run, sorted(by_clip.keys() - sealed)):
        for answer in by_clip[evidence.clip_id]:
            known = established(evidence.rounds, word_map, without=answer.player)
            if answer.tag in known:
                yield trust.Check(answer.player, passed=known[answer.tag] == (answer.value > 0.5))


def _reports() -> list[trust.Report]:
    """One report to an address and a partner, from players in good standing only."""
    complaints = Complaint.objects.filter(
        about=Complaint.About.PARTNER,
        state=Complaint.State.OPEN,
        listening__annotator__weight__gte=1,
        listening__turn__partner__isnull=False,
    )
    rows = complaints.order_by("-pk").values_list(
        "listening__annotator",
        "listening__annotator__user__address_digest",
        "listening__turn__partner",
    )
    reports = {
        (address or reporter, player): trust.Report(reporter, player)
        for reporter, address, player in rows[:MOST_LISTENINGS]
    }
    return list(reports.values())


def _tagger_views(run: Run, clip_ids: list[int], word_map: WordMap) -> dict[int, list[str]]:
    if not (tagger := in_play().filter(name=MUSICNN, is_submitted=False).first()):
        return {}
    table = affinities_of(tagger)
    pool = Pool(table.tags, table.values)
    wanted = list(dict.fromkeys(clip_ids))[:MOST_TAGGER_VIEWS]
    views = {}
    for done, clip in enumerate(wanted):
        run.progress("Asking a tagger's opinion", done, len(wanted))
        if (row := table.row(clip)) is not None:
            script = tagger_script(pool.profile(row), word_map, Random(clip))
            views[clip] = [line.text for line in script]
    return views
