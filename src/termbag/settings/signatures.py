"""Lets `help()` and notebooks list the settings that `**settings` stands for."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from termbag.settings.declaration import Settings

Function = TypeVar("Function", bound=Callable[..., Any])


def signature_with_settings(
    function: Callable[..., Any], defaults: Mapping[str, Any]
) -> inspect.Signature:
    """Each setting in place of `**settings`, with one of these defaults or else its own."""
    signature = inspect.signature(function)
    *own, _settings = signature.parameters.values()
    settings = [
        each.replace(default=defaults.get(name, each.default))
        for name, each in inspect.signature(Settings).parameters.items()
        if name not in signature.parameters
    ]
    return signature.replace(parameters=[*own, *settings])


def shows_settings(function: Function) -> Function:
    """Name each setting in a task's signature. Defaults read `...`, as each task has its own."""
    defaults = dict.fromkeys(Settings.__dataclass_fields__, _TaskDefault())
    vars(function)["__signature__"] = signature_with_settings(function, defaults)
    return function


class _TaskDefault:
    def __repr__(self) -> str:
        return "..."
