"""The page where an admin writes a recipe, sees what it would do, and makes the dataset."""

import json
from contextlib import suppress
from typing import Any, get_args, get_origin

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import content_disposition_header

from accounts.access import admins_only
from jobs.errors import Refusal
from jobs.models import Job
from tagging import recipes
from tagging.cleaning.recipefile import read_recipe, steps, tidied, with_merge
from tagging.cleaning.text import tag_key
from tagging.datasets import find_collections
from tagging.models import Collection, SavedRecipe
from tagging.recipe_trials import PREVIEW, start_preview
from tagging.starting import start_dataset

PURPOSES = {
    "words": "Which texts are one tag, and which are left out.",
    "agreement": "How many people make a label.",
    "vocabulary": "Which tags the dataset has.",
    "balance": "Keeps popular tags and artists from crowding out the rest.",
    "targets": "What a label's value is.",
    "splits": "How clips are divided for training and testing.",
}


class RecipeForm(forms.Form):
    """One form with several buttons, so that no press loses what is typed elsewhere in it."""

    collections = forms.MultipleChoiceField(
        choices=lambda: Collection.objects.order_by("name").values_list("name", "name"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    start = forms.ChoiceField(choices=lambda: [(name, name) for name in recipes.recipe_names()])
    # Leading blank lines count, so that an error names the right line.
    text = forms.CharField(
        required=False, strip=False, widget=forms.Textarea({"rows": 28, "spellcheck": "false"})
    )
    name = forms.CharField(required=False)
    dataset = forms.CharField(required=False)

    @property
    def recipe(self) -> str:
        # With its line end, even one stray word is read as TOML and not as a recipe's name.
        return tidied(self.cleaned_data["text"]).rstrip() + "\n"

    @property
    def chosen(self) -> list[str]:
        if not self.cleaned_data["collections"]:
            raise Refusal("Choose at least one collection.")
        return self.cleaned_data["collections"]

    def changed_to(self, **values: str) -> "RecipeForm":
        return RecipeForm(initial=self.cleaned_data | values)


@admins_only
def index(request: HttpRequest) -> HttpResponse:
    job = _preview_asked_for(request)
    form = RecipeForm(request.POST) if request.POST else RecipeForm(initial=_initial(request, job))
    if form.is_valid():
        try:
            outcome = _act(request, form, job)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if isinstance(outcome, HttpResponse):
                return outcome
            form = outcome
    text = tidied(form["text"].value() or "")
    context = {
        "form": form,
        "job": job,
        "outdated": job and text.strip() != job.arguments["recipe"].strip(),
        "suggestions": _suggestions(job, text),
        "descriptions": recipes.recipe_descriptions(),
        "saved": SavedRecipe.objects.order_by("name").values_list("name", flat=True),
        "reference": _reference(),
    }
    return render(request, "console/recipes.html", context)


def _act(request: HttpRequest, form: RecipeForm, job: Job | None) -> HttpResponse | RecipeForm:
    """Do what the pressed button says: give a response, or the form to show next."""
    data = form.cleaned_data
    action, _, subject = request.POST.get("action", "").partition(" ")
    match action:
        case "load":
            text = recipes.recipe_text(data["start"], find_collections(data["collections"]))
            own = data["start"] not in recipes.BUILT_IN
            return form.changed_to(text=text, name=data["start"] if own else "")
        case "preview":
            started = start_preview(form.recipe, collections=form.chosen)
            kept = {key: data[key] for key in ("start", "name", "dataset") if data[key]}
            query = {"preview": started.pk, **kept}
            return redirect(reverse("recipes", query=query, fragment="preview"))
        case "accept":
            for one in _suggestions(job, form.recipe):
                if str(one["number"]) == subject:
                    return form.changed_to(text=with_merge(form.recipe, one["text"], one["into"]))
        case "save":
            saved = recipes.save_recipe(data["name"], form.recipe)
            messages.success(request, f"Saved the recipe {saved.name}.")
            return form.changed_to(start=saved.name)
        case "delete":
            recipes.delete_recipe(subject)
            messages.success(request, f"Deleted the recipe {subject}.")
            return form.changed_to(start=recipes.DEFAULT)
        case "download":
            read_recipe(form.recipe)
            file = data["name"] if data["name"] and data["name"].isprintable() else "recipe"
            headers = {"Content-Disposition": content_disposition_header(True, f"{file}.toml")}
            return HttpResponse(form.recipe, "application/toml; charset=utf-8", headers=headers)
        case "make":
            suited = recipes.suited_to(find_collections(form.chosen))
            recipe = recipes.name_or_text(form.recipe, data["name"], data["start"], suited)
            started = start_dataset(data["dataset"], collections=form.chosen, recipe=recipe)
            messages.success(request, f"Started: {started.title}.")
            return redirect(reverse("manage", fragment="jobs"))
    return form


def _preview_asked_for(request: HttpRequest) -> Job | None:
    number = request.GET.get("preview", "")
    return get_object_or_404(Job, kind=PREVIEW, pk=number[:18]) if number.isdecimal() else None


def _initial(request: HttpRequest, job: Job | None) -> dict[str, Any]:
    chosen = Collection.objects.order_by("-pk")
    chosen = chosen.filter(pk__in=job.arguments["collection_ids"]) if job else chosen[:1]
    return {
        **request.GET.dict(),
        "collections": [collection.name for collection in chosen],
        "text": job.arguments["recipe"] if job else recipes.recipe_text("default", list(chosen)),
    }


def _suggestions(job: Job | None, text: str) -> list[dict[str, Any]]:
    merged: dict[str, str] = {}
    with suppress(Refusal):
        merged = read_recipe(text).words.merged_into()
    return [
        one | {"number": number, "accepted": _is_merged(one["text"], one["into"], merged)}
        for number, one in enumerate(job.result.get("suggestions", ()) if job else ())
    ]


def _is_merged(text: str, into: str, merged: dict[str, str]) -> bool:
    return merged.get(tag_key(text), text) == merged.get(tag_key(into), into)


def _reference() -> list[tuple[str, str, list[tuple[str, str]]]]:
    """Each step's keys, read off the recipe's own model so that the page cannot fall behind."""
    return [
        (name, PURPOSES[name], [(key, _values(field)) for key, field in step.model_fields.items()])
        for name, step in steps().items()
    ]


def _values(field: Any) -> str:
    """A key's choices, with its default first; or just its default."""
    default = field.default
    if isinstance(default, str) and get_origin(field.annotation):
        choices = dict.fromkeys([default, *get_args(field.annotation)])
        return " | ".join(map(json.dumps, choices))
    return '{ name = ["tag"] }' if isinstance(default, dict) else json.dumps(default)


urlpatterns = [path("", index, name="recipes")]
