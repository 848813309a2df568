"""Every public name shows how it is used, and the examples are true."""

import doctest
import importlib
import inspect
import re
from pathlib import Path

import pytest

import tf_nli

ROOT = Path(tf_nli.__file__).parent
MODULES = [
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.rglob("*.py"))
    if re.search(r"^__all__\b", path.read_text("utf-8"), re.MULTILINE)
]
NAMES = [(module, name) for module in MODULES for name in importlib.import_module(module).__all__]


@pytest.mark.parametrize(("module", "name"), NAMES)
def test_a_public_name_has_an_example_that_runs(module, name, tmp_path, monkeypatch):
    owner = importlib.import_module(module)
    found = getattr(owner, name)
    if not (callable(found) or inspect.ismodule(found)):
        # A constant has no docstring, so the module that defines it shows it.
        defining = re.compile(rf"^{name}\b.* = ", re.MULTILINE)
        path = next(p for p in ROOT.rglob("*.py") if defining.search(p.read_text("utf-8")))
        dotted = ".".join(path.relative_to(ROOT.parent).with_suffix("").parts)
        found = importlib.import_module(dotted.removesuffix(".__init__"))
    home = found if inspect.ismodule(found) else importlib.import_module(found.__module__)
    test = doctest.DocTestParser().get_doctest(found.__doc__ or "", vars(home), name, None, None)
    assert test.examples, f"{module}.{name} has no example"
    monkeypatch.chdir(tmp_path)
    report = []
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, _ = doctest.DocTestRunner(verbose=False, optionflags=flags).run(test, out=report.append)
    assert not failed, "".join(report)
