from uuid import uuid4

import pytest
from django.core.files.base import ContentFile

from accounts.models import Role, User
from game.listening import begin_listening
from game.models import Complaint, TrustRecord
from game.trust.complaints import complain
from tagging.models import Annotator, Clip
from tagging.taggers import ensure_musicnn
from tests.factories import client_of, make_clip, make_player, make_user
from tests.game.moderated import play

pytestmark = pytest.mark.django_db
PAGE = "/manage/trust/"


@pytest.fixture
def admin():
    return client_of(make_user(Role.ADMIN))


def test_a_report_is_stored_once_and_only_for_ones_own_listening(client):
    player = make_player()
    url = f"/play/report/{play(player, make_clip()).token}/"
    own, other = client_of(player.user), client_of(make_user())
    assert [own.post(url, {"what": "clip"}).status_code for _ in range(2)] == [204, 204]
    assert own.post(url, {"what": "everything"}).status_code == 400
    assert own.get(url).status_code == 405
    assert own.post(f"/play/report/{uuid4()}/", {"what": "clip"}).status_code == 404
    assert {one.post(url, {"what": "partner"}).status_code for one in (client, other)} == {404}
    assert Complaint.objects.count() == 1


def test_there_is_no_partner_to_report_in_a_survey():
    player = make_player()
    token = begin_listening(player, make_clip(), "survey").token
    reply = client_of(player.user).post(f"/play/report/{token}/", {"what": "partner"})
    assert (reply.status_code, reply.text) == (400, "You had no partner for this clip.")


def test_only_an_admin_may_look_or_decide():
    player, clip = make_player(), make_clip()
    complain(play(player, clip), "clip")
    researcher = client_of(make_user(Role.RESEARCHER))
    replies = [researcher.get(PAGE), researcher.get(f"{PAGE}clips/{clip.pk}/audio/")] + [
        researcher.post(PAGE + path, {"decision": "banned"})
        for path in (
            f"players/{player.pk}/",
            f"clips/{clip.pk}/withdraw/",
            f"reports/{Complaint.objects.get().pk}/dismiss/",
        )
    ]
    assert all(reply.url.startswith("/login/") for reply in replies)
    assert not TrustRecord.objects.exists()


def test_a_reported_clip_can_be_heard_taken_out_of_play_and_put_back(admin):
    clip = make_clip()
    complain(play(make_player(), clip), "clip")
    assert clip.track.title in admin.get(PAGE).text
    assert admin.get(f"{PAGE}clips/{clip.pk}/audio/").status_code == 404
    clip.play_audio.save("clip.mp3", ContentFile(b"sound"))
    assert admin.get(f"{PAGE}clips/{clip.pk}/audio/").content == b"sound"

    page = admin.post(f"{PAGE}clips/{clip.pk}/withdraw/", follow=True)
    assert not Clip.objects.in_play().exists()
    assert (page.context["clip_cases"], list(page.context["withdrawn"])) == ([], [clip])
    admin.post(f"{PAGE}clips/{clip.pk}/restore/")
    assert Clip.objects.in_play().exists()


def test_reports_are_grouped_by_partner_and_dismissed_together_except_unseen_ones(admin):
    rude, clip = make_player(), make_clip()
    for _ in range(2):
        complain(play(make_player(), clip, partner=rude, shown=["<b>you stink"]), "partner")
    complain(play(make_player(), clip, tagger=ensure_musicnn()), "partner")
    complain(begin_listening(make_player(), clip, "tagatune"), "partner")
    page = admin.get(PAGE)
    tagger, person = page.context["partner_cases"]
    assert (tagger.reporters, person.reporters, person.addresses) == (1, 2, 1)
    assert all(text in page.text for text in ("musicnn", rude.user.username, "&lt;b&gt;you stink"))

    complain(play(make_player(), clip, partner=rude), "partner")
    page = admin.post(f"{PAGE}reports/{person.newest.pk}/dismiss/", follow=True)
    assert [case.reporters for case in page.context["partner_cases"]] == [1, 1]
    page = admin.post(f"{PAGE}reports/{tagger.newest.pk}/dismiss/", follow=True)
    assert len(page.context["partner_cases"]) == 1


def test_a_flagged_player_is_shown_with_reasons_and_tags_until_decided(admin):
    player = make_player()
    play(player, make_clip(), "qwerty")
    reasons = [{"kind": "random", "sentence": "Typed <nonsense>."}]
    TrustRecord.objects.create(annotator=player, assessed_weight=0.2, reasons=reasons)
    assert all(text in admin.get(PAGE).text for text in ("qwerty", "Typed &lt;nonsense&gt;."))

    for decision, weight in (("banned", 0), ("cleared", 1), ("", 0.2)):
        page = admin.post(f"{PAGE}players/{player.pk}/", {"decision": decision}, follow=True)
        assert Annotator.objects.get(pk=player.pk).weight == weight
        assert ("qwerty" in page.text) == (not decision)
        assert ("qwerty" in admin.get(PAGE, {"show": "decided"}).text) == bool(decision)
    assert admin.post(f"{PAGE}players/{player.pk}/", {"decision": "pardoned"}).status_code == 400


def test_a_player_is_found_by_the_name_on_the_boards(admin):
    member, guest = make_player(), make_player()
    member.user.username, guest.user.password = "Åsa", "!"
    User.save(member.user)
    User.save(guest.user)

    def found(name):
        return [one.player for one in admin.get(PAGE, {"name": name}).context["reviews"]]

    assert (found("ås"), found(guest.user.display_name.upper())) == ([member], [guest])
    assert found("%") == found("a\0") == []
