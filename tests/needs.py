"""What some tests need from outside the project. Without it they skip; in CI they fail."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def lacking(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide {what}", pytrace=False)
    pytest.skip(f"needs {what}", allow_module_level=True)


def shared_data(name):
    """A public test file, kept beside the checkout because it belongs to others."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        lacking(f"the test data ../shared/data/{name}")
    return path


def program(*names):
    """The path of the first of these programs that is in `.tools/bin` or on PATH."""
    path = os.pathsep.join([str(ROOT / ".tools" / "bin"), os.environ["PATH"]])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return lacking(f"the program {names[0]}")


def agent_host(name):
    """A coding agent at the version that the tests pin, and never the developer's own on PATH."""
    path = ROOT / ".tools" / "hosts" / "node_modules" / ".bin" / name
    return str(path) if path.exists() else lacking(f"{name} in .tools/hosts, which .ci/install-hosts fills")


def node_for_hosts():
    """The folder of the Node that the coding agents run on."""
    folder = ROOT / ".tools" / "node" / "bin"
    return folder if folder.is_dir() else lacking("Node in .tools/node, which .ci/install-hosts fills")


def sentence_encoder():
    """The folder of the model that finds rules on one subject."""
    folder = ROOT / ".tools" / "model"
    if not (folder.is_dir() and find_spec("onnxruntime")):
        lacking("the extra `meaning`, and `TACTFUL_DATA_DIR=.tools tactful fetch-model`")
    return folder


def python_with_aiontfy():
    path = ROOT / ".tools" / "aiontfy" / "bin" / "python"
    return (
        str(path) if path.exists() else lacking("aiontfy in .tools/aiontfy, which .ci/install-aiontfy fills")
    )
