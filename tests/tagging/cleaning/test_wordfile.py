import re
from pathlib import Path

import pytest

from jobs.errors import Refusal
from tagging.cleaning.wordfile import spellings
from tagging.cleaning.wordmap import Reading, check_edits, shipped_word_map


def test_braces_list_alternatives():
    assert spellings("{Kick,bass} drum{,s}") == [
        "kick drum",
        "kick drums",
        "bass drum",
        "bass drums",
    ]


def test_an_admin_adds_to_every_section_and_keeps_the_shipped_entries():
    words = shipped_word_map("""
        chat = ["ciao"]
        fillers = ["molto"]
        negations = ["senza"]
        [synonyms]
        drums = ["Batteria"]
        [phrases]
        unplugged = ["acoustic", "no synthesizer"]
        [hints]
        lento = ["slowly", "not loud"]
    """)
    assert words.read("ciao senza molto batteria") == (Reading("drums", False),)
    assert words.read("drumming") == (Reading("drums", True),)
    assert words.read("unplugged") == (Reading("acoustic", True), Reading("synth", False))
    assert words.hints("lento") == (Reading("slow", True), Reading("loud", False))


@pytest.mark.parametrize("word", ["fiddle", "beats", "instrumental", "cool", "music", "never"])
def test_a_forgotten_word_reads_as_itself(word):
    assert shipped_word_map().read(word) != (Reading(word, True),)
    assert shipped_word_map(f'forget = ["{word}"]').read(word) == (Reading(word, True),)


def test_forgetting_a_tag_undoes_its_group_and_its_hints():
    words = shipped_word_map('forget = ["dreamy"]')
    assert words.concept("dreamlike") == Reading("dreamlike", True)
    assert words.hints("dreamy") == ()


def test_a_forgotten_word_can_join_another_group():
    words = shipped_word_map('forget = ["rap"]\n[synonyms]\n"hip hop" = ["rap"]')
    assert words.concept("rap") == Reading("hip hop", True)


def test_an_admins_hints_replace_the_shipped_ones():
    assert shipped_word_map('[hints]\ndreamy = ["harp"]').hints("dreamy") == (Reading("harp"),)
    assert shipped_word_map("[hints]\ndreamy = []").hints("dreamy") == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chat = [", "not valid TOML"),
        ("chat = ['\0']", "not valid TOML"),
        ("[synonym]", "no section called 'synonym'"),
        ("chat = 'hi'", "chat must be a list"),
        ("[synonyms]\npiano = [1]", "synonyms.piano must be a list"),
        ("hints = []", "hints must be a table"),
        ("chat = ['?!']", "holds no word"),
        ("chat = ['a{b']", "do not pair up"),
        (f"chat = ['{'{a,b}' * 30}']", "more than 500 spellings"),
        ("[synonyms]\nviola = ['fiddle']", "'fiddle' in both the synonyms of 'violin' and"),
        ("chat = ['piano']", "'piano' in both chat and"),
        ("[synonyms]\nfoo = ['bar']\nbar = ['foo']", "'bar' in both"),
        ("[phrases]\nfoo = ['bar']\nbar = ['not foo']", "cycle, from 'foo' to 'bar' to 'foo'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        check_edits(text)


def test_stored_edits_outlast_a_release_that_ships_their_words_elsewhere():
    words = shipped_word_map("chat = ['piano']\n[synonyms]\nviola = ['fiddle']")
    assert words.read("piano, fiddle, violins") == (Reading("viola"), Reading("violin"))


def test_the_example_in_the_manual_works():
    manual = (Path(__file__).parents[3] / "docs/words.md").read_text(encoding="utf-8")
    words = shipped_word_map(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert words.read("fiddle sans batterie") == (Reading("fiddle"), Reading("drums", False))
