import random
from datetime import UTC, datetime, timedelta

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission, User

from desk.models import Comment, Label, Ticket
from support.models import Article, Assignment, FollowUp, Queue

START = datetime(2024, 11, 4, 2, 17, tzinfo=UTC)
STAFF = ["Maria Rossi", "Alice Nguyen", "Ben O'Neill"]
CUSTOMERS = ["Carol Müller", "Dave Okafor", "Erin Walsh", "Farid Haddad", "Grace Lindqvist", "Hiro Tanaka"]
QUEUES = {"Accounts": "45.00", "Billing & payments": "60.50", "Hardware": "82.25", "Network": "110.00"}
LABELS = ["bug", "how-to", "R&D", "refund", "security", "waiting"]
PROBLEMS = [
    ("Cannot sign in", "The reset link says that it has expired.", 0),
    ("Invoice charged twice", "We paid $1,249.50 on Monday & again on Tuesday.", 1),
    ("Printer shows <offline>", "It stopped after the toner was changed.", 2),
    ("VPN drops every hour", "The log says: handshake timed out after 30 s.", 3),
    ('Rename the "Q&A" mailbox', "Mail to sales+eu@example.test should go there too.", 0),
    ("Wrong VAT on the receipt", "It shows 21% where it should be 19%.", 1),
    ("Laptop battery swells", "The case no longer closes.\n\nSerial number: LT-20431.", 2),
    ("Guest Wi-Fi is slow", "Downloads run at < 1 Mbit/s after lunch.", 3),
    ("Signature shows <b>tags</b>", "Recipients see raw markup under my name.", 0),
    ("Refund has not arrived", "Credit note CN-881 is three weeks old.", 1),
    ("Second monitor flickers", "Only with the dock, and not with a direct cable.", 2),
]
PLACES = ["Austin", "Berlin", "Lagos", "Osaka", "São Paulo", "Zürich"]
REPLIES = ["Thanks, we are looking into it.", "It happened again today.", "Could you send a screenshot?", "Attached."]
FOLLOW_UPS = [
    ("Reproduced the problem", False),
    ("The customer's contract ends soon, so offer a discount", True),
    ("Asked the vendor for a fix", False),
    ("Our own change caused this", True),
]
ARTICLES = [
    ("Reset your password", "Choose Sign in, and then ask for a link. The link works once, for 60 minutes.", 0),
    ("Read your invoice", "Each line has a net price & its tax. Totals are rounded to the cent.", 1),
    ("Set up a printer", "Hold the <Menu> key for 3 seconds, and choose your floor.", 2),
    ("Connect to the VPN", "Install the client, import your profile, and confirm on your phone.", 3),
    ("Planned price rise", "Not yet announced: all plans go up by 8% in the autumn.", 1),
    ("Turn on two-step sign-in", "Scan the code with an authenticator, and keep the recovery codes safe.", 0),
    ("Ask for a refund", "Refunds take up to 10 working days, and go to the card that paid.", 1),
    ("Return a laptop", "Back up your files first. We erase every disk on arrival.", 2),
    ("Wi-Fi for guests", "Reception prints a voucher that lasts for one day.", 3),
    ("Share a mailbox", "Owners can add up to 25 colleagues.", 0),
    ("Change the billing address", "The change applies from the next invoice.", 1),
    ("Order a headset", "Pick one from the catalogue. Your manager approves orders over $150.", 2),
    ("Open a firewall port", "Tell us the host, the port and the reason.", 3),
    ("Close an account", "We keep its data for 90 days, and then delete it.", 0),
    ("Firewall move: checklist", "Internal. Switch the Berlin office first, on a Sunday.", 3),
    ("Pay by bank transfer", "Quote the invoice number as the reference.", 1),
]
DRAFTS = {4, 14}

dice = random.Random(1)


def create_user(name, **fields):
    first, last = name.split()
    username = first.lower()
    joined = START - timedelta(hours=dice.randrange(500, 9000))
    return User.objects.create_user(
        username, f"{username}@example.test", f"{username}-pass-1",
        first_name=first, last_name=last, date_joined=joined, **fields,
    )


staff = [create_user(name, is_staff=True, is_superuser=name == STAFF[0]) for name in STAFF]
customers = [create_user(name) for name in CUSTOMERS]
agents = Group.objects.create(name="Agents")
rights = "view_ticket change_ticket view_assignment view_followup add_followup view_article".split()
agents.permissions.set(Permission.objects.filter(codename__in=rights))
agents.user_set.set(staff[1:])
labels = [Label.objects.create(name=name) for name in LABELS]
queues = [
    Queue.objects.create(name=name, email=f"{name.split()[0].lower()}@example.test", hourly_rate=rate)
    for name, rate in QUEUES.items()
]

for index in range(64):
    title, description, queue = PROBLEMS[index % len(PROBLEMS)]
    created = START + timedelta(hours=61 * index, minutes=dice.randrange(600))
    ticket = Ticket.objects.create(
        title=f"{title} ({PLACES[index % len(PLACES)]})",
        description=description,
        status="closed" if dice.random() < 0.7 - index / 110 else "open",
        priority=dice.choice(["low", "normal", "normal", "high"]),
        requester=dice.choice(customers + customers[:1]),
    )
    Ticket.objects.filter(pk=ticket.pk).update(created=created)
    ticket.labels.set(dice.sample(labels, dice.randrange(4)))
    agent = dice.choice(staff)
    Assignment.objects.create(ticket=ticket, queue=queues[queue], agent=agent, due=created + timedelta(days=5))
    for turn, body in enumerate(REPLIES[: dice.randrange(5)]):
        comment = Comment.objects.create(ticket=ticket, author=ticket.requester if turn % 2 else agent, body=body)
        Comment.objects.filter(pk=comment.pk).update(created=created + timedelta(hours=9 * turn + 2))
    for text, is_private in FOLLOW_UPS[: dice.randrange(5)]:
        FollowUp.objects.create(ticket=ticket, text=text, is_private=is_private, minutes=5 * dice.randrange(1, 19))
    entry = LogEntry.objects.log_actions(agent.pk, [ticket], CHANGE, "Changed Priority.", single_object=True)
    LogEntry.objects.filter(pk=entry.pk).update(action_time=created + timedelta(hours=3))

for index, (title, body, queue) in enumerate(ARTICLES):
    published = START + timedelta(hours=235 * index)
    Article.objects.create(title=title, body=body, queue=queues[queue], published=published, is_draft=index in DRAFTS)
