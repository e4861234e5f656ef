"""A data set for Inspect AI: one sample for each settled finding."""

from collections.abc import Iterator
from pathlib import Path

from workbench.exports import jsonl
from workbench.exports.samples import ANSWER, Sampler
from workbench.exports.truth import Progress, Truth, counting


def write(truth: Truth, folder: Path) -> Iterator[Progress]:
    return write_samples(truth, folder / "samples.jsonl", folder / "images", "images")


def write_samples(truth: Truth, file: Path, images: Path, images_name: str) -> Iterator[Progress]:
    """`images_name` is what the folder `images` will be called, beside the file."""
    sampler = Sampler(truth, images)
    with file.open("wb") as out:
        for progress, settled in counting(truth.settled()):
            content = [{"type": "text", "text": sampler.question(settled)}]
            for text, image in sampler.exhibits(settled):
                content.append({"type": "text", "text": text})
                content += [{"type": "image", "image": f"{images_name}/{image}"}] if image else []
            sample = {
                "id": settled.item.finding.address,
                "input": [{"role": "user", "content": [*content, {"type": "text", "text": ANSWER}]}],
                "target": settled.label.ruling.verdict,
                "metadata": sampler.metadata(settled),
            }
            out.write(jsonl.line(sample))
            yield progress
