"""Small runs, written as an agent's tools would write them."""

import hashlib
import io
import json
import zipfile

from PIL import Image

from workbench.evidence.layout import locate
from workbench.evidence.runs import examine, read_run


def picture(kind="PNG", size=(40, 80), colour="teal", **options):
    Image.new("RGB", size, colour).save(encoded := io.BytesIO(), kind, **options)
    return encoded.getvalue()


def idb_tree(label="Buy"):
    return json.dumps(
        [
            {"type": "Application", "AXLabel": "Shop", "frame": {"x": 0, "y": 0, "width": 400, "height": 800}},
            {"type": "Button", "AXLabel": label, "frame": {"x": 10, "y": 20, "width": 100, "height": 44}},
        ]
    ).encode()


def sha(data):
    return hashlib.sha256(data).hexdigest()


def capture(name, **more):
    """The three files of an ios-qa capture."""
    image, tree = picture("WEBP"), idb_tree(name)
    manifest = {
        "image": {"path": f"/Users/someone/qa/{name}.webp", "sha256": sha(image)},
        "describe": {"path": f"qa\\{name}.describe.json", "sha256": sha(tree).upper()},
        "raw": {"path": "/var/gone.png", "sha256": "0" * 64},
    }
    return {f"{name}.webp": image, f"{name}.describe.json": tree, f"{name}.manifest.json": manifest | more}


def entry(cites, number=1):
    return f"## F{number}: Wrong price\n\nObserved: see {cites}\nHypothesis: stale\nVerdict: confirmed\n"


def _bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(_bytes(content))
    return folder


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, _bytes(content))
    return path


def read(path):
    (source,) = locate(path).runs
    return read_run(source)


def examined(path):
    return examine(read(path))[0]


def ids(run):
    return [each.id for each in run.captures]


def problems(run):
    """Messages by path within the run."""
    found = {}
    for problem in run.problems:
        path = problem.path.partition("/")[2]
        found[path] = f"{found.get(path, '')} {problem.message}".strip()
    return found
