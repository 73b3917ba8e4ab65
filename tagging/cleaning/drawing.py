"""Drawing what each kind of evidence settled into one table, the weakest first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jobs.batching import blocks_of_cells
from tagging.cleaning.arrays import Array, last_of, matches, paired, unpaired
from tagging.cleaning.table import Cell

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CELLS_AT_ONCE = 4_000_000
# A strength and a share, each with its column.
MARK_BYTES = 16


class Rank(IntEnum):
    """Where two disagree, the higher has its way."""

    MINED = 0
    SOCIAL = 1
    PEOPLE = 2
    CHOICES = 3
    LIST = 4


class Marks(NamedTuple):
    """The cells that were spoken of, in the order of their subjects."""

    subject: Array
    tag: Array
    cell: Array
    strength: Array
    share: Array

    def at(self, chosen: Array) -> "Marks":
        return Marks(*(column[chosen] for column in self))


def marks_of(keys: Array, cell: Array, strength: Array, share: Array) -> Marks:
    """From sorted keys that pair a subject with a tag."""
    subject, tag = unpaired(keys)
    return Marks(subject, tag, cell.astype(np.int8), strength.astype("f4"), share.astype("f4"))


@dataclass(frozen=True)
class Verdicts:
    """What one kind of evidence settles, taken on its own."""

    rank: Rank
    # Each clip's subject. Clips that have the same evidence, as an artist's do, may share one.
    subjects: Array
    marks: Marks
    # Each subject's cell for the tags of the vocabulary that it has no mark for.
    silence: Array
    vocabulary: Array

    def subjects_spoken_of(self) -> Array:
        return (np.bincount(self.marks.subject, minlength=len(self.silence)) + self.silence) > 0

    def clips_marked(self, least: Cell, tags: int) -> Array:
        """For each tag, how many clips have a mark of this cell or a higher."""
        chosen = self.marks.cell >= least
        clips = np.bincount(self.subjects, minlength=len(self.silence))
        return np.bincount(self.marks.tag[chosen], clips[self.marks.subject[chosen]], tags)

    def in_columns(self, filled: Array, denied: Array) -> "Verdicts":
        """Given each tag's column, and the column that it is the opposite of, or -1."""
        marks = self.marks.at(filled[self.marks.tag] >= 0)
        marks = marks._replace(tag=filled[marks.tag])
        against = self.marks.at((denied[self.marks.tag] >= 0) & (self.marks.cell >= Cell.NEGATIVE))
        if len(against.tag):
            true = against.cell == Cell.NEGATIVE
            cell = np.where(true, Cell.POSITIVE, Cell.NEGATIVE)
            opposite = marks_of(paired(against.subject, denied[against.tag]), cell, true, true)
            marks = Marks(*map(np.concatenate, zip(marks, opposite, strict=True)))
            marks = marks.at(np.argsort(marks.subject, kind="stable"))
        vocabulary = filled[self.vocabulary]
        return replace(self, marks=marks, vocabulary=vocabulary[vocabulary >= 0])


class Drawing(NamedTuple):
    # The clips that have a known cell, by their place in the record.
    rows: Array
    cells: Array
    strengths: "csr_array"
    shares: "csr_array"


def draw(verdicts: Sequence[Verdicts], height: int, width: int) -> Drawing:
    """A band of clips at a time, since a second table may not fit in memory."""
    from scipy.sparse import csr_array

    verdicts = sorted(verdicts, key=lambda each: each.rank)
    cells = np.zeros((height, width), np.int8)
    # Room for every mark on every clip. Pages that stay unwritten take no memory.
    room = sum(
        int(np.bincount(each.marks.subject, minlength=len(each.silence))[each.subjects].sum())
        for each in verdicts
    )
    columns, strengths, shares = (np.empty(room, kind) for kind in (np.int32, "f4", "f4"))
    known, lengths = np.zeros(height, bool), np.zeros(height, np.int32)
    top = stored = 0
    for band in blocks_of_cells(height, width, CELLS_AT_ONCE):
        block = np.zeros((band.stop - band.start, width), np.int8)
        marks = _draw_band(block, [_band_of(each, band) for each in verdicts])
        known[band] = kept = np.asarray(block.any(axis=1))
        cells[top : (top := top + int(kept.sum()))] = block[kept]
        marks = marks.at(kept[marks.subject] & (marks.strength > 0))
        lengths[band] = np.bincount(marks.subject, minlength=len(block))
        room_for = slice(stored, stored := stored + len(marks.tag))
        columns[room_for], strengths[room_for], shares[room_for] = marks.tag, *marks[3:]
    starts = np.append(0, np.cumsum(lengths[known])).astype(np.int32)
    strength, share = (
        csr_array((values[:stored], columns[:stored].copy(), starts.copy()), shape=(top, width))
        for values in (strengths, shares)
    )
    return Drawing(np.flatnonzero(known), cells[:top], strength, share)


def _band_of(verdicts: Verdicts, band: slice) -> Verdicts:
    """With each of the band's rows as a subject of its own."""
    subjects = verdicts.subjects[band]
    rows, at = matches(subjects, verdicts.marks.subject)
    marks = verdicts.marks.at(at)._replace(subject=rows)
    return replace(verdicts, marks=marks, silence=verdicts.silence[subjects])


def _draw_band(block: Array, verdicts: Sequence[Verdicts]) -> Marks:
    """Fill the block, and return the mark that speaks for each cell."""
    weak = [each for each in verdicts if each.rank < Rank.PEOPLE]
    for each in verdicts:
        if each.rank <= Rank.PEOPLE:
            _draw_silence(block, each)
    # A complete source's silence outweighs what was said of an artist, but not of the clip.
    for each in weak:
        _draw_words(block, [each])
    for each in reversed(verdicts):
        if each.rank > Rank.PEOPLE:
            _draw_silence(block, each)
    for rank in (Rank.PEOPLE, Rank.CHOICES, Rank.LIST):
        _draw_words(block, [each for each in verdicts if each.rank == rank])

    marks = Marks(*map(np.concatenate, zip(*(each.marks for each in verdicts), strict=True)))
    ranks = np.repeat([each.rank for each in verdicts], [len(each.marks.tag) for each in verdicts])
    had_its_way = marks.cell == block[marks.subject, marks.tag]
    return marks.at(last_of(paired(marks.subject, marks.tag), had_its_way, ranks, marks.strength))


def _draw_silence(block: Array, verdicts: Verdicts) -> None:
    marks, covered = verdicts.marks, np.zeros(block.shape[1], bool)
    covered[verdicts.vocabulary] = True
    unsettled = marks.at(marks.cell == Cell.UNKNOWN)
    # A yes that fell short also unsettles any weaker silence. A mere "unsure" leaves it be.
    beneath = block[unsettled.subject, unsettled.tag] * (unsettled.strength == 0)
    if len(rows := np.flatnonzero(verdicts.silence)):
        block[rows] = block[rows] * ~covered + verdicts.silence[rows, None] * covered
    block[unsettled.subject, unsettled.tag] = beneath
    assumed = (marks.cell == Cell.ASSUMED_NEGATIVE) & covered[marks.tag]
    block[marks.subject[assumed], marks.tag[assumed]] = Cell.ASSUMED_NEGATIVE


def _draw_words(block: Array, equals: Sequence[Verdicts]) -> None:
    for cell in (Cell.NEGATIVE, Cell.POSITIVE):
        for each in equals:
            stated = each.marks.cell == cell
            block[each.marks.subject[stated], each.marks.tag[stated]] = cell
