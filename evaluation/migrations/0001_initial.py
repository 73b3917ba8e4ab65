import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import evaluation.models.benchmarks


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("tagging", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Autopilot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_annotation", models.PositiveBigIntegerField(default=0)),
                ("last_weights", models.BigIntegerField(default=0)),
                ("verified", models.PositiveIntegerField(default=0)),
                ("counted_at", models.DateTimeField(null=True)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("baseline", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("pk", 1)), name="one_autopilot")
                ],
            },
        ),
        migrations.CreateModel(
            name="Benchmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=evaluation.models.benchmarks.new_secret, max_length=32
                    ),
                ),
                ("tags", models.JSONField()),
                ("public_clips", models.JSONField()),
                ("private_clips", models.JSONField()),
                (
                    "daily_quota",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "most_megabytes",
                    models.PositiveIntegerField(
                        default=1000,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "most_minutes",
                    models.FloatField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "memory_megabytes",
                    models.PositiveIntegerField(
                        default=4000,
                        validators=[
                            django.core.validators.MinValueValidator(500),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                    ),
                ),
                ("opened_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("finalists", models.JSONField(default=list)),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="benchmark",
                        to="tagging.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayEvidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("indirect", models.JSONField()),
                ("replay", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now=True)),
                (
                    "tagger",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="play_evidence",
                        to="tagging.tagger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ratings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.JSONField(default=list)),
                ("partners", models.JSONField(default=list)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("pk", 1)), name="one_ratings_row")
                ],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tags", models.JSONField()),
                ("scores", models.JSONField()),
                ("unscorable", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="tagging.dataset",
                    ),
                ),
                (
                    "tagger",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="tagging.tagger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PartSummary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("part", models.CharField(max_length=10)),
                ("code_version", models.CharField(max_length=80)),
                ("scores", models.JSONField()),
                ("replicates", models.BinaryField()),
                ("by_tag", models.BinaryField()),
                (
                    "report",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summaries",
                        to="evaluation.report",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("format_version", models.PositiveSmallIntegerField(default=1)),
                ("code_version", models.CharField(max_length=80)),
                ("on_benchmark", models.BooleanField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("lacking", models.PositiveIntegerField()),
                ("decided_by", models.CharField(max_length=20)),
                ("mistakes", models.JSONField()),
                ("results", models.JSONField()),
                (
                    "report",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analysis",
                        to="evaluation.report",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("built-in", "Built-in algorithm"),
                            ("predictions", "Predictions file"),
                            ("onnx", "ONNX model"),
                            ("program", "Program"),
                        ],
                        max_length=12,
                    ),
                ),
                ("method", models.JSONField(default=dict)),
                ("upload", models.CharField(blank=True, max_length=100)),
                ("file_name", models.TextField(blank=True)),
                ("decisions_name", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("pretrained_on", models.TextField(blank=True)),
                ("publish_when_done", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "charge",
                    models.CharField(
                        choices=[("quota", "Quota"), ("broken", "Broken"), ("neither", "Neither")],
                        default="quota",
                        max_length=10,
                    ),
                ),
                ("reached_test", models.BooleanField(default=False)),
                ("step", models.TextField(blank=True)),
                ("log", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("decisions", models.FileField(blank=True, max_length=200, upload_to="")),
                ("is_withdrawn", models.BooleanField(default=False)),
                ("is_taken_down", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("seen_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="evaluation.benchmark",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tagger",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="submission",
                        to="tagging.tagger",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("dataset", "tagger"), name="one_report"),
        ),
        migrations.AddConstraint(
            model_name="partsummary",
            constraint=models.UniqueConstraint(fields=("report", "part"), name="one_part_summary"),
        ),
    ]
