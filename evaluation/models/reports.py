from typing import Any

from django.db import models
from django.urls import reverse

from evaluation.statistics.estimates import Scores
from tagging.models import Dataset, Tagger


class Report(models.Model):
    """One tagger's measures on the test split of one dataset version. It never changes."""

    tagger = models.ForeignKey(Tagger, models.CASCADE, related_name="reports")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="reports")
    # The dataset's tags that the tagger's vocabulary covers.
    tags = models.JSONField()
    # `statistics.estimates.Scores`, as a dict. A submitted tagger's are the public part's, rounded.
    scores = models.JSONField()
    # It tells of test labels (an unscorable tag is on no test clip, or on all of them), so it is
    # for admins until the dataset is released.
    unscorable = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "tagger"], name="one_report")]

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    def summary(self) -> dict[str, Any]:
        """JSON that gives nothing sealed away."""
        return {
            "tagger": self.tagger.name,
            "dataset": str(self.dataset),
            "covered_tags": len(self.tags),
            **Scores.from_dict(self.scores).flat(),
        }


class Analysis(models.Model):
    """Everything behind a report's page. Much of it is sealed: read it through `reports.sight`."""

    FORMAT = 1

    report = models.OneToOneField(Report, models.CASCADE, related_name="analysis")
    format_version = models.PositiveSmallIntegerField(default=FORMAT)
    code_version = models.CharField(max_length=80)
    # One made before its dataset became a benchmark lacks the parts, and is made again.
    on_benchmark = models.BooleanField()
    made_at = models.DateTimeField(auto_now_add=True)
    # How many of the measured tags it does not know.
    lacking = models.PositiveIntegerField()
    # Where its yes or no came from.
    decided_by = models.CharField(max_length=20)
    # `reports.mistakes.Mistake`s, on validation clips.
    mistakes = models.JSONField()
    # `measures.results.Results`, by part.
    results = models.JSONField()


class PartSummary(models.Model):
    """What a board needs of one part's results, kept apart so that hundreds load quickly."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="summaries")
    part = models.CharField(max_length=10)
    code_version = models.CharField(max_length=80)
    # `statistics.estimates.Scores`, as a dict.
    scores = models.JSONField()
    # ROC-AUC's bootstrap replicates, and its value for each tag, as little-endian float64.
    replicates = models.BinaryField()
    by_tag = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "part"], name="one_part_summary")]


class PlayEvidence(models.Model):
    """A tagger's slow measures against what people said in play, renewed as play goes on."""

    tagger = models.OneToOneField(Tagger, models.CASCADE, related_name="play_evidence")
    indirect = models.JSONField()
    replay = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)
