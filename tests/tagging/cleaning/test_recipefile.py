import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.errors import Refusal
from tagging.cleaning.recipefile import (
    SHIPPED,
    read_recipe,
    shipped_recipe,
    shipped_text,
    steps,
    with_merge,
)
from tagging.cleaning.recipes import IN_PLAY, Recipe, as_toml

DOCS = (Path(__file__).parents[3] / "docs" / "recipes.md").read_text()


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_recipe_is_explained_and_survives_being_written_out(name):
    assert "# " in shipped_text(name)
    assert shipped_recipe(name).description
    assert read_recipe(as_toml(shipped_recipe(name))) == shipped_recipe(name)


def test_the_game_recipe_is_the_rule_that_the_games_pay_by():
    assert shipped_recipe("game").agreement == IN_PLAY
    assert read_recipe("") == Recipe()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_file_reads_alike_from_any_editor(mark, line_end):
    assert read_recipe(mark + shipped_text("social").replace("\n", line_end)) == shipped_recipe(
        "social"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[agreement]\nshare = 33", "Line 3 .*write 0.33 for 33%"),
        ("[agreement]\nshare = 33%", "not valid TOML.*line 2"),
        ('[agreement]\nshare = "0.3"', "Line 2 .*without quotes"),
        ("[agreement]\nshare = nan", "Line 2 .*agreement.share"),
        ("[agreement]\npeople = true", "Line 2 .*whole number"),
        ("[agreement]\nShare = 0.3", "Line 2 .*lower case, as share"),
        ("[Agreement]", "Line 1 .*lower case, as agreement"),
        ("[words]\n[cleaning]", "Line 2 .*no step 'cleaning'; choose from words, agreement"),
        ("[agreement]\npeeple = 3", "nearest is people"),
        ("share = 0.3", r"belongs under \[agreement\]"),
        ('[words]\ndescription = "x"', "belongs at the top"),
        ('[balance]\nmethod = "none"\n[splits]\nmethod = "x"', "Line 4 .*'source' or 'artist'"),
        ('agreement.voices = ["bots"]', "Line 1 .*'players'"),
        ('[words]\ndrop = "chat"', "Line 2 .*must be a list"),
        ('[words.merge]\n"a b" = "c"', "Line 2 .*words.merge.a b must be a list"),
        ('[words.merge]\na = ["c"]\nb = ["C"]', "under both 'a' and 'b'"),
        ('[words.merge]\na = ["b"]\nb = ["a"]', "back to itself"),
        ('[words.merge]\n"" = ["b"]', "cannot make a tag"),
        ("later = 1\nformat_version = 2", "Line 2 .*format_version 2 is from a newer Earmark"),
        ('description = "\\u0000"', "NUL"),
        ("# \ud800", "half of a character"),
        pytest.param("a = " + "[" * 5000, "nested", id="deep"),
        pytest.param("a = " + "9" * 5000, "not valid TOML", id="huge number"),
        pytest.param("#" * 500_001, "at most 500,000", id="long"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(Refusal, match=message):
        read_recipe(text)


def test_an_accepted_merge_keeps_the_comments():
    text = shipped_text("social")
    for merged, into in [("rock hard", "hard rock"), ("launge", "lounge"), ("hr", "hard rock")]:
        text = with_merge(text, merged, into)
    assert text.startswith(shipped_text("social"))
    assert read_recipe(text).words.merge == {
        "hard rock": ("rock hard", "hr"),
        "lounge": ("launge",),
    }


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from(["", "[words]\nmerge = { x = ['y'] }", "[words.merge]\nx = [\n'y', # ]\n]"]),
    st.text('a"\\]=#é🎸\n', min_size=1),
    st.sampled_from(["x", 'b"\\', "é.🎸"]),
)
def test_a_merge_is_added_to_any_layout(text, merged, into):
    before = read_recipe(text).words.merge
    after = read_recipe(with_merge(text, merged, into)).words.merge
    assert after == before | {into: (*before.get(into, ()), merged)}


def test_the_manual_names_every_key_and_its_examples_are_valid():
    assert [k for step in steps().values() for k in step.model_fields if f"`{k}`" not in DOCS] == []
    examples = re.findall(r"```toml\n(.*?)```", DOCS, re.DOTALL)
    assert examples
    assert all(map(read_recipe, examples))
