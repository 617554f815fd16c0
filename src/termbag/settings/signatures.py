"""Lets `help()` and notebooks list the settings that `**settings` stands for."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from termbag.settings.declaration import Settings

Function = TypeVar("Function", bound=Callable[..., Any])


def shows_settings(function: Function) -> Function:
    """Name each setting in a task's signature. Defaults read `...`, as each task has its own."""
    signature = inspect.signature(function)
    *own, _settings = signature.parameters.values()
    declared = inspect.signature(Settings).parameters.values()
    settings = [each.replace(default=_TaskDefault()) for each in declared]
    settings = [each for each in settings if each.name not in signature.parameters]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *settings])
    return function


class _TaskDefault:
    def __repr__(self) -> str:
        return "..."
