import pytest

from accounts.consent import check_tag_licence, record_tag_licence
from game.players import annotator_of
from jobs.errors import Refusal
from tests.factories import make_user


def test_the_licence_can_change_only_until_someone_has_played(db, settings):
    record_tag_licence()
    settings.TAG_LICENCE = "CC BY-NC 4.0"
    check_tag_licence()
    record_tag_licence()
    annotator_of(make_user())
    check_tag_licence()
    settings.TAG_LICENCE = "CC BY 4.0"
    with pytest.raises(Refusal, match=r'under "CC BY-NC 4\.0"; set EARMARK_TAG_LICENCE'):
        check_tag_licence()
