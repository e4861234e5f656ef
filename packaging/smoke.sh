#!/bin/sh
# Does the main job with an installed or frozen workbench, away from the checkout: smoke.sh /path/to/workbench
set -eu
workbench=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WORKBENCH_HOME="$scratch/home"

"$workbench" doctor
"$workbench" sample contest
"$workbench" queue contest | head -n 1 | grep run-5/F2
"$workbench" replay contest --run run-5 --device practice --json | grep '"diverged_at": null'
"$workbench" label contest run-5/F2 not-a-bug
"$workbench" export contest --format jsonl -o truth.jsonl
grep -q not-a-bug truth.jsonl
"$workbench" export contest --format report -o report.html

# The window remembers its place once it has painted the sample and loaded every feature.
QT_QPA_PLATFORM=offscreen "$workbench" 2>window.log &
window=$!
for _ in $(seq 60); do
    if ls home/settings/place-*.json >/dev/null 2>&1; then break; fi
    sleep 0.5
done
sleep 3 # For the background jobs, whose failures would be logged.
kill "$window"
wait "$window"
grep -q run-5 home/settings/place-*.json
if grep -A 30 -e Traceback -e Usage: window.log; then exit 1; fi
echo "$workbench does the main job."
