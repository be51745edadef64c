import { install, type Server } from './server.ts';

const VERSION = '6.0.3';
const ADMIN = { username: 'boss', password: 'boss-pass-1' };

const SETTINGS = `
SECRET_KEY = "only-for-this-benchmark"
ALLOWED_HOSTS = ["127.0.0.1"]
ROOT_URLCONF = "urls"
STATIC_URL = "/static/"
SITE_ID = 1
TIME_ZONE = "UTC"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "data.sqlite3"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
INSTALLED_APPS = [
    f"django.contrib.{name}"
    for name in "admin auth contenttypes flatpages messages redirects sessions sites staticfiles".split()
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]},
}]
`;

// The proxy takes Django's own error screens from /crash and /forbidden.
const URLS = `
import sys
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.urls import path
from django.views.debug import technical_500_response

def crash(request):
    try:
        return {}["owner"]
    except KeyError:
        return technical_500_response(request, *sys.exc_info())

def forbidden(request):
    raise PermissionDenied

urlpatterns = [path("admin/", admin.site.urls), path("crash", crash), path("forbidden", forbidden)]
`;

const SEED = `
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, User
from django.contrib.flatpages.models import FlatPage
from django.contrib.redirects.models import Redirect
from django.contrib.sites.models import Site

boss = User.objects.create_superuser("${ADMIN.username}", "boss@example.test", "${ADMIN.password}")
for name in "ada bo cleo dev eli fay gus hana ivo jun kit lin".split():
    user = User.objects.create_user(name, f"{name}@example.test", first_name=name.title(), is_staff=len(name) > 3)
    for field in ["Email address", "First name"]:
        LogEntry.objects.log_actions(boss.pk, [user], CHANGE, f"Changed {field}.")
for name in ["Editors", "Sales", "Support"]:
    Group.objects.create(name=name)
Site.objects.update(domain="shop.example.test", name="Shop")
Site.objects.create(domain="blog.example.test", name="Blog")
for name in ["about", "prices", "terms"]:
    FlatPage.objects.create(url=f"/{name}/", title=name.title(), content=f"<p>Our {name}.</p>").sites.add(1)
    Redirect.objects.create(site_id=1, old_path=f"/old-{name}/", new_path=f"/{name}/")
`;

export const django = {
  name: 'django',
  version: VERSION,
  config: { auth: { authPaths: ['/admin/login'], logins: { main: { ...ADMIN, path: '/admin/login/' } } } },
  ignore: [],
  routes: [
    '/admin/',
    '/admin/auth/',
    '/admin/auth/user/',
    '/admin/auth/user/add/',
    '/admin/auth/user/2/change/',
    '/admin/auth/user/2/history/',
    '/admin/auth/user/2/password/',
    '/admin/auth/user/3/delete/',
    '/admin/auth/group/',
    '/admin/auth/group/add/',
    '/admin/auth/group/1/change/',
    '/admin/flatpages/flatpage/',
    '/admin/flatpages/flatpage/add/',
    '/admin/flatpages/flatpage/1/change/',
    '/admin/redirects/redirect/',
    '/admin/redirects/redirect/add/',
    '/admin/redirects/redirect/1/change/',
    '/admin/sites/site/',
    '/admin/sites/site/1/change/',
    '/admin/password_change/',
  ],

  async start(server: Server) {
    const command = [`${await install('django', VERSION)}/python`, '-m', 'django'];
    const env = { DJANGO_SETTINGS_MODULE: 'settings' };
    server.write('settings.py', SETTINGS);
    server.write('urls.py', URLS);
    await server.run([...command, 'migrate'], env);
    await server.run([...command, 'shell', '--command', SEED], env);
    // --insecure serves the static files although DEBUG is off.
    await server.start([...command, 'runserver', '--noreload', '--insecure', `${server.port}`], '/admin/login/', env);
  },
};
