"""A data set for Inspect AI: one sample for each settled finding."""

from collections.abc import Iterator
from pathlib import Path

from workbench.exports import jsonl
from workbench.exports.samples import Sampler
from workbench.exports.truth import Progress, Truth, counting


def write(truth: Truth, folder: Path) -> Iterator[Progress]:
    return write_samples(truth, folder / "samples.jsonl", folder / "images", "images")


def write_samples(truth: Truth, file: Path, images: Path, images_name: str) -> Iterator[Progress]:
    """`images_name` is what the folder `images` will be called, beside the file."""
    sampler = Sampler(truth, images)
    with file.open("wb") as out:
        for progress, settled in counting(truth.settled()):
            parts = sampler.question(settled)
            content = [
                {"type": kind, kind: each if kind == "text" else f"{images_name}/{each}"} for kind, each in parts
            ]
            sample = {
                "id": settled.item.finding.address,
                "input": [{"role": "user", "content": content}],
                "target": settled.label.ruling.verdict,
                "metadata": sampler.metadata(settled),
            }
            out.write(jsonl.line(sample))
            yield progress
