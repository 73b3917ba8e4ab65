from django.urls import include, path, re_path

from evaluation import views

urlpatterns = [
    path("", include("evaluation.submissions.urls")),
    path("benchmarks/", include("evaluation.benchmarks.views")),
    path("leaderboard/", views.leaderboard_page, name="leaderboard"),
    re_path(
        r"^leaderboard/table\.(?P<suffix>json|csv|tex)$",
        views.download_leaderboard,
        name="download-leaderboard",
    ),
    path("leaderboard/paper/", include("evaluation.reports.paper")),
    path("reports/", include("evaluation.reports.views")),
    path("progress/", views.progress_page, name="progress"),
]
