"""What a researcher fills in. The page and the API share these, so they refuse alike."""

import re
from pathlib import PurePath
from typing import Any

from django import forms
from django.core.validators import RegexValidator

from jobs.errors import Refusal
from tagging.cleaning.offensive import is_offensive
from tagging.learners.registry import ALGORITHMS
from tagging.methods import Method, read_settings

LONGEST_NAME = 60
ALLOWED = "A-Za-z0-9_-"


class CheckedForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def checked(self) -> dict[str, Any]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self[name].label}: {errors[0]}")
        return self.cleaned_data


class AboutForm(CheckedForm):
    description = forms.CharField(
        required=False, max_length=2000, widget=forms.Textarea(attrs={"rows": 3})
    )
    pretrained_on = forms.CharField(
        required=False, max_length=300, help_text="Any data from outside that it learned from."
    )


class SubmissionForm(AboutForm):
    name = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        validators=[
            RegexValidator(
                rf"^[A-Za-z0-9][.{ALLOWED}]*\Z",
                "Use letters, digits, dots, hyphens and underscores, from a letter or digit.",
            )
        ],
        help_text="By default, the file's or the algorithm's.",
    )
    file = forms.FileField(required=False, allow_empty_file=True, label="File or archive")
    decisions = forms.FileField(
        required=False,
        allow_empty_file=True,
        label="Decisions",
        help_text="Optional: your own 1 or 0 for each prediction. Without it, the site chooses "
        "thresholds from your validation scores.",
    )
    algorithm = forms.CharField(
        required=False,
        widget=forms.Select(
            choices=[("", "None: I am sending a file")]
            + [(name, f"{name}: {one.description}") for name, one in ALGORITHMS.items()]
        ),
    )
    features = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.TextInput(attrs={"list": "features"}),
        help_text="What it is told of each clip, such as mfcc. By default, the algorithm's own.",
    )
    settings = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="One name=value to a line, such as C=10.",
    )
    seed = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    publish = forms.BooleanField(required=False, label="Publish it as soon as it is scored")

    def method(self) -> Method | None:
        """The built-in that was asked for, or None for a file."""
        fields = self.checked()
        if bool(fields["file"]) == bool(fields["algorithm"]):
            raise Refusal("Give either a file or a built-in algorithm.")
        if fields["file"]:
            if fields["features"] or fields["settings"] or fields["seed"]:
                raise Refusal("Features, settings and a seed are only for a built-in algorithm.")
            return None
        if fields["decisions"]:
            raise Refusal("A decisions file goes only with a predictions file.")
        settings = read_settings(filter(str.strip, fields["settings"].splitlines()))
        return Method(fields["algorithm"], fields["features"], settings, fields["seed"] or 0)

    def chosen_name(self) -> str:
        fields = self.checked()
        source = fields["algorithm"] or PurePath(fields["file"].name).stem.removesuffix(".tar")
        usual = re.sub(f"[^{ALLOWED}]+", "-", source).strip("-_")[:LONGEST_NAME] or "tagger"
        if is_offensive(name := fields["name"] or usual):
            raise Refusal("That name is not fit for a public board; choose another.")
        return name
