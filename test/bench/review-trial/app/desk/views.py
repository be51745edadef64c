from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from . import stats
from .forms import AccountForm, CommentForm, LabelForm, TicketForm
from .models import Label, Ticket


def agent_required(view):
    @login_required
    @wraps(view)
    def guarded(request, *args, **kwargs):
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def get_ticket(request, pk):
    return get_object_or_404(Ticket.objects.visible_to(request.user), pk=pk)


@login_required
def dashboard(request):
    tickets = Ticket.objects.visible_to(request.user)
    return render(request, "desk/dashboard.html", {
        "open": tickets.filter(status="open").count(),
        "closed": tickets.filter(status="closed").count(),
        "tickets": tickets[:5],
    })


@login_required
def ticket_list(request):
    tickets = Ticket.objects.visible_to(request.user)
    status = request.GET.get("status", "")
    if status:
        tickets = tickets.filter(status=status)
    context = {"tickets": tickets, "status": status, "statuses": Ticket.STATUSES}
    return render(request, "desk/tickets.html", context)


@login_required
def ticket_new(request):
    form = TicketForm(request.POST or None, instance=Ticket(requester=request.user))
    if form.is_valid():
        messages.success(request, "Ticket created.")
        return redirect(form.save())
    return render(request, "desk/form.html", {"form": form, "heading": "New ticket", "action": "Create ticket"})


@login_required
def ticket_detail(request, pk):
    ticket = get_ticket(request, pk)
    comments = ticket.comments.select_related("author")
    form = CommentForm(request.POST or None)
    if form.is_valid():
        form.instance.ticket, form.instance.author = ticket, request.user
        form.save()
        return redirect(ticket)
    return render(request, "desk/ticket.html", {"ticket": ticket, "comments": comments, "form": form})


@agent_required
@require_POST
def ticket_status(request, pk):
    ticket = get_ticket(request, pk)
    if request.POST.get("status") in dict(Ticket.STATUSES):
        ticket.status = request.POST["status"]
        ticket.save()
    return redirect(ticket)


@login_required
@require_POST
def ticket_delete(request, pk):
    get_ticket(request, pk).delete()
    messages.success(request, "Ticket deleted.")
    return redirect("tickets")


@agent_required
def labels(request):
    form = LabelForm(request.POST or None)
    if form.is_valid():
        form.save()
        return redirect("labels")
    return render(request, "desk/labels.html", {"labels": Label.objects.all(), "form": form})


@agent_required
def reports(request):
    return render(request, "desk/reports.html", {"rows": list(stats.workload())})


@login_required
def account(request):
    form = AccountForm(request.POST or None, instance=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, "Settings saved.")
        return redirect("settings")
    return render(request, "desk/form.html", {"form": form, "heading": "Settings", "action": "Save"})
