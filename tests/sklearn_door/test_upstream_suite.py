import os
import re
import subprocess
import sys
from pathlib import Path


def test_scikit_learns_own_tests_pass_against_our_classes(tmp_path):
    finished = subprocess.run(
        [
            *(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"),
            *("-p", "support.rebind_sklearn"),
            *("--pyargs", "sklearn.feature_extraction.tests.test_text"),
        ],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stdout[-8000:]
    assert int(re.search(r"(\d+) passed", finished.stdout)[1]) > 100
