from .models import Ticket

HOURS_PER_TICKET = {"low": 1, "normal": 2, "high": 4}


def workload():
    """The open tickets of each priority, and the hours that we plan for them."""
    for value, name in Ticket.PRIORITIES:
        count = Ticket.objects.filter(status="open", priority=value).count()
        yield {"priority": name, "count": count, "hours": count * HOURS_PER_TICKET[value]}
