"""The Python interface: what a program may import, and the arguments with which it may call it."""

import ast
import inspect
import pkgutil
from functools import cached_property
from importlib import import_module
from pathlib import Path

from django.db.models import Model

PACKAGES = [
    f"{app}.{layer}" for app in ("personal", "radar") for layer in ("models", "queries", "rules", "services")
]
ENTRY_POINTS = ["config.asgi:application", "config.cli:main", "config.urls:urlpatterns"]


def current():
    """Each public name as `module:name` or `module:Class.name`, with its parameters if it can be called."""
    names = list(ENTRY_POINTS)
    for package in map(import_module, PACKAGES):
        below = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for module in [package, *(import_module(each.name) for each in below)]:
            defined = _defined_in(ast.parse(Path(module.__file__).read_text()).body)
            names += [f"{module.__name__}:{name}" for name in [*defined, *getattr(module, "__all__", ())]]
    return {name: _parameters(_find(name)) for name in sorted(set(names))}


def _defined_in(body):
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = [each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
        else:
            continue
        for name in names:
            if not name.startswith("_") and name != "Meta":
                yield name
                if isinstance(node, ast.ClassDef):
                    yield from (f"{name}.{member}" for member in _defined_in(node.body))


def _find(name):
    owner, _, member = name.rpartition(".")
    if ":" in owner and member in getattr(pkgutil.resolve_name(owner), "__dataclass_fields__", ()):
        return None
    return pkgutil.resolve_name(name)


def _parameters(found):
    """Such as `["person", "*", "wait="]`. A model takes its fields, which are listed as its members."""
    ours = getattr(found, "__module__", "").startswith(("personal.", "radar.", "config.cli"))
    is_model = inspect.isclass(found) and issubclass(found, Model)
    if not ours or not callable(found) or is_model or isinstance(found, cached_property):
        return None
    if inspect.isclass(found) and not inspect.isfunction(found.__init__):
        return None
    written = []
    for each in inspect.signature(found).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in written:
            written.append("*")
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            written.append(each.name + ("" if each.default is each.empty else "="))
    return written


def breaks(released):
    """The names that no longer import, or that no longer take every call that they took."""
    for name, parameters in released.items():
        try:
            found = _find(name)
        except (AttributeError, ImportError):
            yield f"{name} is gone"
        else:
            if parameters is not None and not takes_the_same_calls(parameters, _parameters(found) or []):
                yield f"{name} takes other arguments"


def takes_the_same_calls(old, new):
    def by_position(parameters):
        before_star = parameters[: parameters.index("*")] if "*" in parameters else parameters
        return [each.rstrip("=") for each in before_star]

    def names(parameters):
        return {each.rstrip("=") for each in parameters} - {"*"}

    def required(parameters):
        return {each for each in parameters if not each.endswith("=")} - {"*"}

    same_order = by_position(new)[: len(by_position(old))] == by_position(old)
    return same_order and names(old) <= names(new) and required(new) <= required(old)
