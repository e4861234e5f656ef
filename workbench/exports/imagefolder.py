"""A Hugging Face image folder: one row for each settled finding that has a screenshot."""

from collections.abc import Iterator
from pathlib import Path

from workbench.exports import jsonl
from workbench.exports.samples import Sampler
from workbench.exports.truth import Progress, Truth, counting


def write(truth: Truth, folder: Path) -> Iterator[Progress]:
    (split := folder / "test").mkdir()
    sampler = Sampler(truth, split)
    with (split / "metadata.jsonl").open("wb") as out:
        for progress, settled in counting(truth.settled()):
            parts = sampler.question(settled)
            if images := [name for kind, name in parts if kind == "image"]:
                row = {
                    "file_name": images[0],
                    "screenshots_file_names": images,
                    "prompt": "\n\n".join(text if kind == "text" else "<image>" for kind, text in parts),
                    "verdict": settled.label.ruling.verdict,
                }
                out.write(jsonl.line(row | sampler.metadata(settled)))
                yield progress
