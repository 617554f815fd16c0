"""Compiles the kernels into the wheel, so that a user's first run compiles nothing."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_NEEDED = ("llvmlite", "numba", "numpy")


class KernelsHook(BuildHookInterface):
    """If compiling fails, the wheel is pure Python and says why."""

    def dependencies(self) -> list[str]:
        return [each for each in self.metadata.core.dependencies if each.startswith(_NEEDED)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # its sources will change
            return
        built = Path(self._scratch.name, "built")
        built.mkdir()
        compiling = self._compile(built)
        if compiling.returncode == 0:
            # Machine code is for one platform, and reads the objects of one version of Python.
            build_data.update(pure_python=False, infer_tag=True)
        else:
            reason = f"{compiling.stderr}Exit status {compiling.returncode}.\n"
            self.app.display_warning(f"{reason}termbag will compile its kernels on first use.")
            built = Path(self._scratch.name, "failed")
            built.mkdir()
            (built / "failure.txt").write_text(reason, "utf-8")
        build_data["force_include"][str(built)] = "termbag/kernels/jit/built"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _compile(self, folder: Path) -> subprocess.CompletedProcess[str]:
        # Settings such as NUMBA_BOUNDSCHECK are for the builder's own programs.
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")
        }
        environment.pop("PYTHONSAFEPATH", None)  # the package is found in the working folder
        return subprocess.run(
            [sys.executable, "-B", "-m", "termbag.kernels.jit.ahead", folder],
            cwd=Path(self.root, "src"),
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
        )
