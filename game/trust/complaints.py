"""Reports of a partner or a clip. They ask for an admin, and take nothing down themselves."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max, QuerySet, Window
from django.db.models.functions import RowNumber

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
    subject = SUBJECT[about]
    groups = list(
        _open(about)
        .values(*subject)
        .annotate(
            reporters=Count("listening__annotator", distinct=True),
            addresses=Count("listening__annotator__user__address_digest", distinct=True),
            newest=Max("pk"),
        )
        .order_by("-addresses", "-newest")[:most]
    )
    examples = (
        _open(about)
        .annotate(
            newest=Window(Max("pk"), subject), place=Window(RowNumber(), subject, order_by="-pk")
        )
        .filter(newest__in=[group["newest"] for group in groups], place__lte=EXAMPLES)
        .select_related("listening__clip__track__artist", "listening__turn__partner__user")
        .order_by("-pk")
    )
    # A case that gained or lost a report between the two queries waits for the next look.
    return [
        Case(own, group["reporters"], group["addresses"])
        for group in groups
        if (own := [one for one in examples if one.newest == group["newest"]])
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
