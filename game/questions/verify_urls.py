from django.urls import path

from game.questions import pages, verify_views

urlpatterns = [
    path("", pages.verify, name="verify"),
    path("set/", verify_views.current_set),
    path("set/<int:set_id>/finish/", verify_views.finish),
    path("<uuid:token>/answer/", verify_views.answer),
    path("<uuid:token>/skip/", verify_views.skip),
]
