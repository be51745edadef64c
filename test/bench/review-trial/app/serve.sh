#!/usr/bin/env bash
# Serves the help desk on 127.0.0.1:$PORT with a freshly seeded database.
set -euo pipefail
cd "$(dirname "$0")"
port=${PORT:-8000}
export PYTHONDONTWRITEBYTECODE=1 DESK_DB="$PWD/dev-$port.sqlite3"
rm -f "$DESK_DB"
python3 manage.py migrate --verbosity 0
python3 manage.py seed
exec python3 manage.py runserver --noreload "127.0.0.1:$port"
