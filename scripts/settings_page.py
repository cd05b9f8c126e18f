"""Writes docs/settings.md from the settings that the core declares."""

from math import degrees
from typing import Any

from environment import ROOT

PAGE = ROOT / "docs" / "settings.md"
INTRODUCTION = """# Settings

<!-- Written by scripts/settings_page.py from core/settings.py. -->

Each can be keyed and driven. In a script it is `obj.footfall.` and then its path. The options that
cannot be keyed are in [Walking](walking.md#options).
"""


def page(groups: Any) -> str:
    lines = [INTRODUCTION]
    for group, settings in groups.items():
        lines += [f"## {group.title() or 'Character'}", ""]
        lines += ["| Setting | Path | Default | Range | Unit | What it does |", "|---" * 6 + "|"]
        for each in settings:
            shown = degrees if each.unit.name == "ANGLE" else float
            default, least, most = (f"{shown(v):g}" for v in (each.default, each.least, each.most))
            cells = each.label, f"`{each.path}`", default, f"{least} to {most}", each.unit.value
            lines.append(f"| {' | '.join(cells)} | {each.tooltip} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    import sys
    from importlib import import_module

    sys.path.insert(0, str(ROOT))
    PAGE.write_text(page(import_module("core.settings").GROUPS), "utf-8")
