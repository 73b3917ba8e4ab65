from django.urls import include, path, re_path

from game import views
from game.games import GAMES

urlpatterns = [
    path("", views.home, name="home"),
    path("play/audio/<uuid:token>/", views.audio, name="audio"),
    path("play/audio/<uuid:token>/partner/", views.partners_audio),
    path("with/", views.invite, name="invite"),
    re_path(r"^with/(?P<friend>[A-Za-z0-9_-]{8,40})/$", views.home, name="friend"),
    path("play/heard/<uuid:token>/", views.heard, name="heard"),
    *(path(game.path, include(game.urls)) for game in GAMES),
    path("", include("game.studies.urls")),
    path("", include("game.trust.urls")),
    path("", include("game.standing.urls")),
]
