from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from desk import views
from support.views import ArticleDetail, ArticleList

urlpatterns = [
    path("", views.dashboard, name="dashboard"),
    path("admin/", admin.site.urls),
    path("help/", ArticleList.as_view(), name="articles"),
    path("help/<int:pk>/", ArticleDetail.as_view(), name="article"),
    path("labels/", views.labels, name="labels"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("reports/", views.reports, name="reports"),
    path("settings/", views.account, name="settings"),
    path("tickets/", views.ticket_list, name="tickets"),
    path("tickets/new/", views.ticket_new, name="ticket-new"),
    path("tickets/<int:pk>/", views.ticket_detail, name="ticket"),
    path("tickets/<int:pk>/delete/", views.ticket_delete, name="ticket-delete"),
    path("tickets/<int:pk>/status/", views.ticket_status, name="ticket-status"),
]
