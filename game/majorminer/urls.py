from django.urls import path

from game.majorminer import views

urlpatterns = [
    path("", views.page, name="majorminer"),
    path("start/", views.start),
    path("poll/", views.poll),
    path("<uuid:token>/tag/", views.tag),
    path("<uuid:token>/next/", views.move_on),
    path("<uuid:token>/reveal/", views.reveal),
]
