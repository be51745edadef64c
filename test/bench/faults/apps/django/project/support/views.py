from django.db.models import Q
from django.views.generic import DetailView, ListView

from .models import Article, Queue


class ArticleList(ListView):
    paginate_by = 6

    def get_queryset(self):
        articles = Article.objects.filter(is_draft=False).select_related("queue")
        if words := self.request.GET.get("q", "").strip():
            articles = articles.filter(Q(title__icontains=words) | Q(body__icontains=words))
        if topic := self.request.GET.get("topic"):
            articles = articles.filter(queue__name=topic)
        return articles

    def get_context_data(self):
        return super().get_context_data(topics=Queue.objects.all())


class ArticleDetail(DetailView):
    def get_queryset(self):
        return Article.objects.all() if self.request.user.is_staff else Article.objects.exclude(is_draft=True)
