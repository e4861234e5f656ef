"""Reads labels back as a user would."""

import json


def exported(cli, contest, *options):
    """The records of a JSONL export."""
    out = contest.parent / "out.jsonl"
    cli("export", contest, "--format", "jsonl", "-o", out, *options)
    return [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]


def by_finding(cli, contest, *options):
    return {record["finding"]: record for record in exported(cli, contest, *options)}


def queue(cli, contest, *options):
    """Groups by address, in the queue's order."""
    return {row["finding"]: row["group"] for row in json.loads(cli("queue", contest, "--json", *options).stdout)}
