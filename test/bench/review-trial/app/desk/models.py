from django.conf import settings
from django.db import models
from django.urls import reverse


class Label(models.Model):
    name = models.CharField(max_length=30, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self):
        return self.name


class TicketQuerySet(models.QuerySet):
    def visible_to(self, user):
        return self if user.is_staff else self.filter(requester=user)


class Ticket(models.Model):
    STATUSES = [("open", "Open"), ("closed", "Closed")]
    PRIORITIES = [("low", "Low"), ("normal", "Normal"), ("high", "High")]

    title = models.CharField(max_length=120)
    description = models.TextField()
    status = models.CharField(max_length=10, choices=STATUSES, default="open")
    priority = models.CharField(max_length=10, choices=PRIORITIES, default="normal")
    requester = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    labels = models.ManyToManyField(Label, blank=True, related_name="tickets")
    created = models.DateTimeField(auto_now_add=True)

    objects = TicketQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self):
        return reverse("ticket", args=[self.pk])


class Comment(models.Model):
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    body = models.TextField("reply")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
