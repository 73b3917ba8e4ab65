from django.urls import path

from game.questions import pages, survey_views

urlpatterns = [
    path("", pages.survey, name="survey"),
    path("sheet/", survey_views.current_sheet),
    path("<uuid:token>/<int:page>/mark/", survey_views.mark),
    path("<uuid:token>/<int:page>/confirm/", survey_views.confirm),
    path("<uuid:token>/skip/", survey_views.skip),
]
