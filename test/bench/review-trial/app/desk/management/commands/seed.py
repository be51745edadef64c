from django.contrib.auth.models import User
from django.core.management.base import BaseCommand

from desk.models import Label, Ticket

TICKETS = [
    ("carol", "Invoice shows the wrong address", "We moved offices in March.", "normal", "open", "billing"),
    ("dave", "Cannot reset my password", "The email with the link never arrives.", "high", "open", "account"),
    ("carol", "Export stops halfway", "The file ends after 500 rows.", "high", "open", "bug"),
    ("dave", "Charged twice in May", "The same invoice is on our card twice.", "high", "closed", "billing"),
    ("carol", "Change my email", "Please use my new work address.", "low", "closed", "account"),
    ("dave", "Dates look American", "The export puts the month first.", "low", "open", "bug"),
    ("carol", "Add a second seat", "A colleague starts next week.", "normal", "open", "account"),
]


class Command(BaseCommand):
    help = "Fills an empty database with sample data."

    def handle(self, **options):
        users = {
            name: User.objects.create_user(
                name, f"{name}@example.test", f"{name}-pass-1", first_name=name.title(), is_staff=name == "alice"
            )
            for name in ["alice", "carol", "dave"]
        }
        for name, title, description, priority, status, label in TICKETS:
            ticket = Ticket.objects.create(
                requester=users[name], title=title, description=description, priority=priority, status=status
            )
            ticket.labels.add(Label.objects.get_or_create(name=label)[0])
            ticket.comments.create(author=users["alice"], body="Thanks, we are looking into it.")
