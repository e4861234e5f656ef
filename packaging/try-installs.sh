#!/bin/sh
# Installs the wheel, and then the last commit by its git URL, in a fresh environment, and does the main job with each.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$project/.venv/bin/python" -m venv "$scratch/env"
pip="$scratch/env/bin/pip"
"$pip" wheel -q --no-deps -w "$scratch" "$project"
"$pip" install -q "$scratch"/*.whl
sh "$project/packaging/smoke.sh" "$scratch/env/bin/workbench"

if [ -e "$project/.git" ]; then
    "$pip" uninstall -q -y evidence-workbench
    "$pip" install -q "git+file://$project"
    sh "$project/packaging/smoke.sh" "$scratch/env/bin/workbench"
fi
