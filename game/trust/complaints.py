"""Reports of a partner or a clip. They ask for an admin, and take nothing down themselves."""

import heapq
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from game.models import Complaint
from jobs.errors import Refusal
from tagging.models import Clip, Listening

EXAMPLES = 3
# What makes two reports be about the same thing.
SUBJECT: dict[str, tuple[str, ...]] = {
    Complaint.About.CLIP: ("listening__clip",),
    Complaint.About.PARTNER: ("listening__turn__partner", "listening__turn__tagger"),
}


@dataclass(frozen=True)
class Case:
    """The open reports of one clip, person or tagger."""

    # The newest few, newest first.
    examples: list[Complaint]
    reporters: int
    addresses: int

    @property
    def newest(self) -> Complaint:
        return self.examples[0]


def complain(listening: Listening, about: str) -> None:
    if about not in Complaint.About.values:
        raise Refusal("A report is about a partner or a clip.")
    had_partner = listening.mode == Listening.Mode.TAGATUNE or listening.shown
    if about == Complaint.About.PARTNER and not had_partner:
        raise Refusal("You had no partner for this clip.")
    Complaint.objects.get_or_create(listening=listening, about=about)


def open_cases(about: Complaint.About, most: int) -> list[Case]:
    """Those reported from the most addresses first, so that one person cannot bury the rest."""
    # Grouped here, because grouping would tempt SQLite to read every listening.
    groups = defaultdict(list)
    reporter = "listening__annotator", "listening__annotator__user__address_digest"
    for row in _open(about).order_by("-pk").values_list("pk", *reporter, *SUBJECT[about]):
        groups[row[3:]].append(row[:3])
    tallies = [
        (len(set(addresses) - {None}), ids[:EXAMPLES], len(set(reporters)))
        for ids, reporters, addresses in (zip(*rows, strict=True) for rows in groups.values())
    ]
    chosen = heapq.nlargest(most, tallies)
    examples = Complaint.objects.select_related(
        "listening__clip__track__artist",
        "listening__turn__partner__user",
        "listening__turn__tagger",
    ).in_bulk([pk for _, ids, _ in chosen for pk in ids])
    return [
        Case([examples[pk] for pk in ids], reporters, addresses)
        for addresses, ids, reporters in chosen
    ]


def dismiss(complaint: Complaint) -> None:
    """Close it with the earlier reports of the same thing. The admin has not seen later ones."""
    subject = Complaint.objects.values(*SUBJECT[complaint.about]).get(pk=complaint.pk)
    same = _open(complaint.about).filter(pk__lte=complaint.pk, **subject)
    same.update(state=Complaint.State.DISMISSED)


def set_withdrawn(clip: Clip, withdrawn: bool) -> None:
    with transaction.atomic():
        Clip.objects.filter(pk=clip.pk).update(withdrawn=withdrawn)
        if withdrawn:
            _open(Complaint.About.CLIP).filter(listening__clip=clip).update(
                state=Complaint.State.UPHELD
            )


def _open(about: str) -> QuerySet[Complaint]:
    complaints = Complaint.objects.filter(about=about, state=Complaint.State.OPEN)
    if about == Complaint.About.CLIP:
        return complaints
    # Who the partner was is recorded when the round ends.
    return complaints.exclude(listening__mode=Listening.Mode.TAGATUNE, listening__turn=None)
