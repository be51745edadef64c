from django.contrib import admin
from django.db.models import Count, Q, Sum

from desk.models import Label, Ticket

from .models import Article, Assignment, FollowUp, Queue

admin.site.site_header = "Help desk administration"
admin.site.register(Label)
# The help desk's own pages never name a ticket, but the admin does.
Ticket.__str__ = lambda ticket: ticket.title


class AssignmentInline(admin.StackedInline):
    model = Assignment


class FollowUpInline(admin.TabularInline):
    model = FollowUp
    extra = 1


@admin.register(Ticket)
class TicketAdmin(admin.ModelAdmin):
    list_display = ["title", "requester", "queue", "priority", "status", "minutes", "created"]
    list_filter = ["status", "priority", "assignment__queue"]
    list_select_related = ["requester", "assignment__queue"]
    list_per_page = 20
    search_fields = ["title", "description", "requester__username"]
    date_hierarchy = "created"
    ordering = ["-created"]
    filter_horizontal = ["labels"]
    readonly_fields = ["created"]
    inlines = [AssignmentInline, FollowUpInline]
    actions = ["close"]

    def get_queryset(self, request):
        return super().get_queryset(request).annotate(total_minutes=Sum("follow_ups__minutes"))

    @admin.display(ordering="assignment__queue__name")
    def queue(self, ticket):
        return ticket.assignment.queue

    @admin.display(ordering="total_minutes")
    def minutes(self, ticket):
        return ticket.total_minutes or 0

    @admin.action(description="Close selected tickets", permissions=["change"])
    def close(self, request, tickets):
        self.message_user(request, f"Tickets closed: {tickets.update(status='closed')}.")


@admin.register(Queue)
class QueueAdmin(admin.ModelAdmin):
    list_display = ["name", "email", "hourly_rate", "open_tickets"]
    ordering = ["name"]

    def get_queryset(self, request):
        is_open = Q(assignments__ticket__status="open")
        return super().get_queryset(request).annotate(open_count=Count("assignments", filter=is_open))

    @admin.display(ordering="open_count")
    def open_tickets(self, queue):
        return queue.open_count


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin):
    list_display = ["title", "queue", "published", "is_draft"]
    list_filter = ["is_draft", "queue"]
    search_fields = ["title", "body"]
    fields = ["title", "body", "queue", "published", "is_draft"]
