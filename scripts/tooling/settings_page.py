"""Writes docs/settings.md from the settings that the core declares."""

from typing import Any

from tooling.environment import ROOT

PAGE = ROOT / "docs" / "settings.md"
INTRODUCTION = """# Settings

<!-- Written by `python scripts/build.py --settings-page` from core/settings/. -->

Each can be keyed, driven and overridden on a linked rig. In a script it is `obj.footfall.` and then
its path, with angles in radians. Presets hold all but those marked †. The options that cannot be
keyed are in [Walking](walking.md#options).
"""


def page(groups: Any) -> str:
    lines = [INTRODUCTION]
    for group, settings in groups.items():
        lines += [f"## {group.replace('_', ' ').title() or 'Character'}", ""]
        lines += ["| Setting | Path | Default | Range | Unit | What it does |", "|---" * 6 + "|"]
        for each in settings:
            values = each.default, each.minimum, each.maximum
            default, minimum, maximum = (f"{each.shown(value):.7g}" for value in values)
            label = each.label + " †" * (not each.in_presets)
            cells = label, f"`{each.path}`", default, f"{minimum} to {maximum}", each.unit.value
            lines.append(f"| {' | '.join(cells)} | {each.tooltip} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    import sys
    from importlib import import_module

    sys.path.insert(0, str(ROOT))
    PAGE.write_text(page(import_module("core.settings").GROUPS), "utf-8")
