"""Turn what the user's own study shows into terms of each gene's log odds.

Each kind of study is one module or folder here, with a subclass of `Study`. Nothing else lists
them. The command's help imports each, so it must import heavy libraries only on use.
"""

from importlib import import_module
from pkgutil import iter_modules

from genehunch.study.base import Study


def kinds() -> list[type[Study]]:
    """Every kind of study in this folder."""
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    homes = {module.__name__ for module in modules}
    found = [kind for kind in Study.__subclasses__() if kind.__module__ in homes]
    return sorted(found, key=lambda kind: kind.__module__)
