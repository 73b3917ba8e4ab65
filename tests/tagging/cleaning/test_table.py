import io
from dataclasses import replace

import numpy as np
import pytest

from tagging.cleaning.table import LabelTable, read_table, write_table

TABLE = LabelTable(
    clip_ids=np.array([3, 5, 8]),
    tags=("=1+1", "钢琴"),
    cells=np.array([[3, 0], [1, 2], [0, 3]], dtype=np.int8),
    splits=np.array(["train", "test", "train"]),
    groups=np.array([0, 1, 0]),
    folds=np.array(["1", "", "2"]),
)


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return io.BytesIO(file.getvalue())


def test_both_kinds_of_negative_are_known_and_false():
    assert TABLE.truth.tolist() == [[True, False], [False, False], [False, True]]
    assert TABLE.known.tolist() == [[True, False], [True, True], [False, True]]


def test_a_part_keeps_its_rows_together():
    train = TABLE.part("train")
    assert (train.clip_ids.tolist(), train.folds.tolist()) == ([3, 8], ["1", "2"])
    assert train.cells.tolist() == [[3, 0], [0, 3]]
    assert TABLE.part("validation").cells.shape == (0, 2)


def test_a_table_reads_back_the_same_and_cannot_be_changed():
    table = read_table(io.BytesIO(write_table(TABLE)))
    assert table.tags == TABLE.tags
    assert write_table(table) == write_table(TABLE)
    with pytest.raises(ValueError, match="read-only"):
        table.cells[0, 0] = 0


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="newer Earmark"):
        read_table(npz(format_version=2))


def test_nothing_is_unpickled():
    with pytest.raises(ValueError, match="allow_pickle"):
        read_table(npz(format_version=1, clip_ids=np.array([{}], dtype=object)))


@pytest.mark.parametrize(("little", "stored_as"), [(0.5, np.uint8), (0.3, np.float32)])
def test_categories_and_targets_are_kept_and_three_classes_take_a_byte(little, stored_as):
    targets = np.array([[1, 0], [0, 0], [0, little]], np.float32)
    content = write_table(replace(TABLE, categories=("", "instrument"), targets=targets))
    train = read_table(io.BytesIO(content)).part("train")
    assert (train.categories, train.targets.dtype) == (("", "instrument"), np.float32)
    assert train.targets.tolist() == targets[[0, 2]].tolist()
    assert np.load(io.BytesIO(content))["targets"].dtype == stored_as
    assert read_table(io.BytesIO(write_table(TABLE))).targets is None
