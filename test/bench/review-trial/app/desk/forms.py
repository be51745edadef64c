from django import forms
from django.contrib.auth.models import User

from .models import Comment, Label, Ticket


class Form(forms.ModelForm):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, label_suffix="", **kwargs)


class TicketForm(Form):
    class Meta:
        model = Ticket
        fields = ["title", "description", "priority", "labels"]


class CommentForm(Form):
    class Meta:
        model = Comment
        fields = ["body"]


class LabelForm(Form):
    class Meta:
        model = Label
        fields = ["name"]


class AccountForm(Form):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "email"]
