"""Prints the lines that the routes of a config run, for MUTATE. Lines that run only at start-up are left out.

Usage: python covered-lines.py <the app's cache folder> <its cached config>. It needs the `coverage` package.
"""
import json
import os
import shutil
import sys
import tempfile

import coverage

# The admin and the help desk are the app. The rest of Django is its framework.
FOLDERS = ["django/contrib/admin", "desk", "support"]

cache, config_file = sys.argv[1:]
source = os.path.join(cache, "source")
scratch = tempfile.TemporaryDirectory()
sys.path.insert(0, source)
os.environ.update(DJANGO_SETTINGS_MODULE="settings", DATABASE=shutil.copy(f"{cache}/seed.sqlite3", scratch.name))

import django
from django.core.management import call_command
from django.test import Client

django.setup()
# This imports the URLs, the views and the template tags.
call_command("check", stdout=sys.stderr)
with open(config_file) as file:
    config = json.load(file)

measure = coverage.Coverage(data_file=None, include=[f"{source}/{folder}/*.py" for folder in FOLDERS] + [
    f"{source}/{folder}/**/*.py" for folder in FOLDERS
])
for section, routes in config["routes"].items():
    client = Client(SERVER_NAME="127.0.0.1")
    if login := config["auth"]["logins"].get(section):
        client.login(username=login["username"], password=login["password"])
    with measure.collect():
        for route in routes:
            client.get(route if isinstance(route, str) else route["path"])

data = measure.get_data()
print(json.dumps({os.path.relpath(file, source): sorted(data.lines(file)) for file in sorted(data.measured_files())}))
