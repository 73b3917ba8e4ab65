"""What is known of a player apart from their tags: votes, known answers and reports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

from game.rules.trust.assessment import Kind, Reason
from game.rules.trust.evidence import Answer, Evidence
from game.rules.trust.odds import Rate, Score, Suspicion, either, log_ratio
from jobs.wording import counted

GUESSING = Rate(0.5, 200)
VOTING = Rate(0.7, 20)
# Votes say little: many honest players only guess, and some cheaters vote with care.
HONEST_GUESSERS = 0.25
CHEATING_GUESSERS = 0.8

CARELESS_ANSWERS = Rate(0.5, 30)
HONEST_ANSWERS = Rate(0.85, 30)
# Fewer can add to another suspicion, but do not raise one.
FEWEST_CHECKS = 6
# Other people's answers are a poorer key than known ones, and how poor depends on the questions.
# The site's middle player sets the standard, starting from this and within these bounds.
HONEST_AGREEMENT = 0.75
AGREEMENT_BOUNDS = (0.55, 0.85)
# For each person who complains. Complaints are free to make, so only the first two count.
REPORT = 1.0
MOST_REPORTS = 2


@dataclass
class Conduct:
    votes: Score = field(default_factory=Score)
    checks: Score = field(default_factory=Score)
    # Their answers to questions that others all answered with no, and with yes.
    answers: tuple[Score, Score] = field(default_factory=lambda: (Score(), Score()))
    reporters: set[int] = field(default_factory=set)

    def from_votes(self) -> float:
        guessing = log_ratio(self.votes.right, self.votes.of, cheating=GUESSING, honest=VOTING)
        return either(CHEATING_GUESSERS, guessing, 0) - either(HONEST_GUESSERS, guessing, 0)

    def from_checks(self) -> float:
        right, asked = self.checks.right, self.checks.of
        return log_ratio(right, asked, cheating=CARELESS_ANSWERS, honest=HONEST_ANSWERS)

    @property
    def agreement(self) -> float:
        """Yes and no count equally, or always saying no would agree with most of a survey."""
        return sum(score.share for score in self.answers) / 2

    def from_answers(self, usual: float) -> float:
        worth = 4 / sum(1 / score.of for score in self.answers)
        # Answers that ignore the clip agree half of the time, whatever their mix of yes and no.
        agreed = max(self.agreement, GUESSING.mean) * worth
        honest = HONEST_ANSWERS._replace(mean=usual)
        return log_ratio(agreed, worth, cheating=GUESSING, honest=honest)

    def from_reports(self) -> float:
        return REPORT * min(len(self.reporters), MOST_REPORTS)

    def remarks(self) -> list[Reason]:
        """What adds to a suspicion, but never raises one."""
        remarks = []
        if self.from_votes() > 0.5:
            sentence = f"Voted right in {self.votes.right} of {self.votes.of} rounds."
            remarks.append(Reason(Kind.CHANCE_VOTES, f"{sentence} Guessing gets half."))
        if count := len(self.reporters):
            sentence = f"Reported by {counted(count, 'player')}."
            remarks.append(Reason(Kind.REPORTED, sentence))
        return remarks


def read_conduct(evidence: Evidence) -> dict[int, Conduct]:
    conduct = {player.id: Conduct() for player in evidence.players}
    for turn in evidence.turns:
        # Nobody is to blame for being misled by the control, or by a stranger's program.
        is_fair = not turn.with_friend and turn.partner_kind != "random" and turn.submitted is None
        if turn.player in conduct and turn.vote is not None and is_fair:
            conduct[turn.player].votes.add(turn.vote == turn.same)
    for check in evidence.checks:
        if check.player in conduct:
            conduct[check.player].checks.add(check.passed)
    for report in evidence.reports:
        if report.player in conduct and report.reporter in conduct:
            conduct[report.player].reporters.add(report.reporter)
    _grade([answer for answer in evidence.answers if answer.player in conduct], conduct)
    return conduct


def failed_checks(conduct: Mapping[int, Conduct]) -> Iterator[Suspicion]:
    for player, known in conduct.items():
        if known.checks.of >= FEWEST_CHECKS:
            sentence = f"Got {known.checks.right} of {known.checks.of} known answers right."
            yield Suspicion(player, known.from_checks(), Reason(Kind.FAILED_CHECKS, sentence))


def random_answers(conduct: Mapping[int, Conduct]) -> Iterator[Suspicion]:
    graded = {p: known for p, known in conduct.items() if all(s.of for s in known.answers)}
    least, most = AGREEMENT_BOUNDS
    middle = median([HONEST_AGREEMENT, *(known.agreement for known in graded.values())])
    usual = min(max(middle, least), most)
    for player, known in graded.items():
        no, yes = known.answers
        sentence = (
            f"Said yes to {yes.right} of {yes.of} questions where everyone else said yes, "
            f"and to {no.of - no.right} of {no.of} where everyone else said no."
        )
        yield Suspicion(player, known.from_answers(usual), Reason(Kind.RANDOM_ANSWERS, sentence))


def _grade(answers: list[Answer], conduct: dict[int, Conduct]) -> None:
    """Mark each answer on which at least two other people, and all of them, agree."""
    questions: dict[tuple[int, str], dict[int, list[float]]] = defaultdict(dict)
    for player, clip, tag, value in answers:
        questions[clip, tag].setdefault(player, []).append(value)
    for replies in questions.values():
        means = {player: sum(values) / len(values) for player, values in replies.items()}
        said = {player: mean > 0.5 for player, mean in means.items() if mean != 0.5}
        totals = Counter(said.values())
        for player, reply in said.items():
            for key in (False, True):
                if totals[key] - (reply == key) == len(said) - 1 >= 2:
                    conduct[player].answers[key].add(reply == key)
