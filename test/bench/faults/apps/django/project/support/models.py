from django.conf import settings
from django.db import models
from django.urls import reverse

from desk.models import Ticket


class Queue(models.Model):
    name = models.CharField(max_length=40, unique=True)
    email = models.EmailField()
    hourly_rate = models.DecimalField(max_digits=6, decimal_places=2)

    class Meta:
        ordering = ["name"]

    def __str__(self):
        return self.name


class Assignment(models.Model):
    ticket = models.OneToOneField(Ticket, models.CASCADE)
    queue = models.ForeignKey(Queue, models.CASCADE, related_name="assignments")
    agent = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, limit_choices_to={"is_staff": True}
    )
    due = models.DateTimeField(null=True, blank=True)

    def __str__(self):
        return f"In {self.queue}"


class FollowUp(models.Model):
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="follow_ups")
    text = models.CharField(max_length=200)
    minutes = models.PositiveIntegerField(default=0)
    is_private = models.BooleanField("private", default=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "follow-up"

    def __str__(self):
        return self.text


class Article(models.Model):
    title = models.CharField(max_length=120)
    summary = models.CharField(max_length=200, blank=True)
    body = models.TextField()
    queue = models.ForeignKey(Queue, models.SET_NULL, null=True, blank=True)
    published = models.DateTimeField()
    is_draft = models.BooleanField("draft", default=False)

    class Meta:
        ordering = ["-published"]

    def __str__(self):
        return self.title

    def get_absolute_url(self):
        return reverse("article", args=[self.pk])
