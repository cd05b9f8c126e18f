"""Runs the tests inside a Blender executable, for `test.py --blender`.

After that has run once, this works too:

    blender -b --python scripts/tooling/test_in_blender.py [-- options for pytest]
"""

import os
import sys
import traceback
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for when it is run directly
    from tooling.environment import ROOT, RUNNING, test_tools

    tools = test_tools(RUNNING)
    if not tools.exists():
        print("pytest is not set up for this Blender. Once, run:", file=sys.stderr)
        print(f"    python scripts/test.py --blender {sys.argv[0]}", file=sys.stderr)
        return 2
    sys.path.insert(0, str(tools))
    import pytest

    os.chdir(ROOT)
    return int(pytest.main(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception:  # Blender would print it and still exit with 0
        traceback.print_exc()
        sys.exit(1)
