"""What is already on the site, drawn at random. Each is drawn once for one try of one case."""

from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounts.models import Role, User
from benchmarks.interfaces.browsers import Browser
from benchmarks.interfaces.scene import Scene
from benchmarks.interfaces.sites.datasets import SAMPLE, WHOLE
from benchmarks.interfaces.sites.people import ADMIN, PASSWORD, participants, researchers
from discovery.scope import public_taggers
from evaluation.models import Benchmark, Report, Submission
from game.models import Complaint, Study, Survey
from jobs.models import Job
from tagging.datasets import find_dataset
from tagging.models import Artist, Clip, Collection, Dataset, Split, Tagger
from tagging.recipe_trials import PREVIEW
from tagging.splits import clip_ids_in


class Inputs:
    password = PASSWORD
    # Whoever the case asks as.
    browser: Browser

    def __init__(self, scene: Scene) -> None:
        self.scene, self.rng, self.size = scene, scene.rng, scene.size

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def filled(self, template: Any) -> Any:
        """With inputs for the names in braces, in any text that it holds."""
        match template:
            case str():
                return template.format_map(self)
            case dict():
                return {key: self.filled(value) for key, value in template.items()}
            case list():
                return list(map(self.filled, template))
        return template

    def one_of(self, rows: QuerySet, last_id: int | None = None) -> Any:
        """Of a large table, the next from an id up to its last."""
        if last_id is None:
            return self.rng.choice(list(rows.order_by("pk")))
        later = rows.filter(pk__gte=self.rng.randint(1, last_id))
        return later.order_by("pk").first() or rows.earliest("pk")

    def signed_in(self, rows: QuerySet[User], last_id: int | None = None) -> Browser:
        return Browser(self.scene.http, self.one_of(rows, last_id))

    @cached_property
    def stranger(self) -> Browser:
        return Browser(self.scene.http)

    @cached_property
    def player(self) -> Browser:
        return self.signed_in(self._players(), self.size.players)

    @cached_property
    def member(self) -> Browser:
        return Browser(self.scene.http, self.account)

    @cached_property
    def keenest(self) -> Browser:
        return self.signed_in(User.objects.filter(pk=self.scene.keenest_player))

    @cached_property
    def participant(self) -> Browser:
        taking_part = User.objects.filter(participations__ending="", participations__left_at=None)
        return self.signed_in(taking_part.filter(pk__in=participants(self.size)))

    @cached_property
    def researcher(self) -> Browser:
        return self.signed_in(User.objects.filter(pk__in=researchers(self.size)))

    @cached_property
    def owner(self) -> Browser:
        return Browser(self.scene.http, self.submission.owner)

    @cached_property
    def admin(self) -> Browser:
        return self.signed_in(User.objects.filter(pk=ADMIN))

    @cached_property
    def account(self) -> User:
        accounts = self._players().exclude(email="").exclude(pk=self.scene.keenest_player)
        return self.one_of(accounts, self.size.players)

    def _players(self) -> QuerySet[User]:
        return User.objects.filter(role=Role.PLAYER, participations=None, annotator__weight=1)

    @cached_property
    def word(self) -> str:
        """One that the site has never met."""
        return "".join(self.rng.choices("bdfhjklmpvz", k=10))

    @cached_property
    def tag(self) -> str:
        return self.rng.choice(self.house.vocabulary)

    @cached_property
    def description(self) -> str:
        tags = self.rng.sample(self.house.vocabulary, self.rng.randint(1, 3))
        return ", ".join([*tags[:2], *(f"no {tag}" for tag in tags[2:])])

    @cached_property
    def clip(self) -> Clip:
        return self.one_of(Clip.objects.in_play(), self.size.clips)

    @cached_property
    def title_word(self) -> str:
        return self.rng.choice(self.clip.track.title.split())

    @cached_property
    def artist(self) -> Artist:
        return self.clip.track.artist

    @cached_property
    def other_artist(self) -> Artist:
        others = Clip.objects.in_play().exclude(track__artist=self.artist)
        return self.one_of(others, self.size.clips).track.artist

    @cached_property
    def late_page(self) -> int:
        """The last one of most lists."""
        return self.rng.randint(self.size.clips // 100, self.size.clips // 40)

    @cached_property
    def artists_page(self) -> int:
        return self.rng.randint(1, self.size.clips // 700 + 1)

    @cached_property
    def offset(self) -> int:
        return self.rng.randrange(self.size.clips)

    @cached_property
    def collection(self) -> Collection:
        return Collection.objects.get(name="main")

    @cached_property
    def house(self) -> Tagger:
        return Tagger.objects.get(is_house=True)

    @cached_property
    def tagger(self) -> Tagger:
        """A public one that no page uses unless it is named."""
        return self.one_of(public_taggers().filter(is_house=False, dataset=self.dataset))

    @cached_property
    def dataset(self) -> Dataset:
        return find_dataset(f"{WHOLE}@2")

    @cached_property
    def older(self) -> Dataset:
        return find_dataset(f"{WHOLE}@1")

    @cached_property
    def sample(self) -> Dataset:
        return find_dataset(SAMPLE)

    @cached_property
    def labelled_clip(self) -> np.int64:
        return self.rng.choice(clip_ids_in(self.dataset, Split.TEST))

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.dataset.benchmark

    @cached_property
    def report(self) -> Report:
        return self.one_of(self.dataset.reports.filter(tagger__is_private=False))

    @cached_property
    def other_report(self) -> Report:
        public = self.dataset.reports.filter(tagger__is_private=False)
        return self.one_of(public.exclude(pk=self.report.pk))

    @cached_property
    def mistaken_clip(self) -> int:
        mistaken = [mistake["clip_id"] for mistake in self.report.analysis.mistakes]
        return self.one_of(Clip.objects.public().filter(pk__in=mistaken)).pk

    @cached_property
    def submission(self) -> Submission:
        return self.one_of(Submission.objects.filter(state="done", is_taken_down=False))

    @cached_property
    def study(self) -> Study:
        return Study.objects.earliest("pk")

    @cached_property
    def survey(self) -> Survey:
        return Survey.objects.earliest("pk")

    @cached_property
    def complaint(self) -> Complaint:
        return self.one_of(Complaint.objects.all())

    @cached_property
    def import_job(self) -> Job:
        return self.one_of(Job.objects.filter(kind="import", state=Job.State.DONE))

    @cached_property
    def preview(self) -> Job:
        return Job.objects.filter(kind=PREVIEW).earliest("pk")
