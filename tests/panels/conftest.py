"""Draws Footfall's interface with no window, into the real layout of a popover that is never shown.

Blender checks each call itself. It raises for a wrong argument or icon, and prints a warning for a
property, operator, menu or list that does not exist, so any output counts as a fault. Three things
need a window, and are stood in for: the `self` of a draw method, the sidebar's width and scale,
and `UILayout.panel`.
"""

import ctypes
import inspect
import os
from types import SimpleNamespace

import bpy
import pytest
from bpy.types import Menu, Operator, Panel, UILayout, UIList
from tooling import extension

SIDEBAR_WIDTH = 280  # pixels
HARMLESS = "no icon for icon ID"  # Blender loads its icons only with a window


class Layout:
    """Passes every call on to a real layout but `panel`, which a popover's layout refuses."""

    def __init__(self, real, interface):
        vars(self).update(real=real, interface=interface)

    def __setattr__(self, name, value):
        setattr(self.real, name, value)

    def __getattr__(self, name):
        found = getattr(self.real, name)

        def call(*arguments, **options):
            given = (each.properties if type(each) is Instance else each for each in arguments)
            result = found(*given, **options)
            return Layout(result, self.interface) if isinstance(result, UILayout) else result

        return call if callable(found) else found

    def panel(self, idname, *, default_closed=False):
        return self.row(), self.column() if self.interface.unfolded else None

    def template_list(self, listtype_name, list_id, data, propname, *arguments, **options):
        """Blender calls the list's `draw_item` itself, once for each item."""
        self.real.template_list(listtype_name, list_id, data, propname, *arguments, **options)
        if getattr(data, propname, None):
            self.interface.drawn.add(listtype_name)


class Instance:
    """Acts as `self` for a panel, menu or operator, since only Blender can make a real one."""

    def __init__(self, kind, layout, properties=None):
        self.kind, self.layout, self.properties = kind, layout, properties

    @property
    def __class__(self):  # for `super()`
        return self.kind

    def __getattr__(self, name):
        if not hasattr(self.kind, name):
            return getattr(self.properties, name)
        found = inspect.getattr_static(self.kind, name)
        return found.__get__(self, self.kind) if hasattr(found, "__get__") else found


class SidebarContext:
    """Blender's own context, with a width and a scale where it has none without a window."""

    region = SimpleNamespace(width=SIDEBAR_WIDTH)
    preferences = SimpleNamespace(system=SimpleNamespace(ui_scale=1.0))

    def __getattr__(self, name):
        return getattr(bpy.context, name)


class Interface:
    """Finds all that Footfall has registered that draws, and keeps track of what has been drawn."""

    def __init__(self, capfd):
        self.capfd, self.drawn, self.unfolded = capfd, set(), True
        types = {name: getattr(bpy.types, name) for name in dir(bpy.types)}
        classes = {name: each for name, each in types.items() if isinstance(each, type)}
        ours = {name: each for name, each in classes.items() if _is_ours(each)}
        self.panels, self.menus, self.lists, self.operators = (
            {name: each for name, each in ours.items() if issubclass(each, base)}
            for base in (Panel, Menu, UIList, Operator)
        )
        self.entries = {
            f"{name}: {draw.__name__}": (each, draw)
            for name, each in classes.items()
            for draw in getattr(getattr(each, "draw", None), "_draw_funcs", ())
            if _is_ours(draw)
        }

    def never_drawn(self):
        dialogs = (name for name, each in self.operators.items() if hasattr(each, "draw"))
        return {*self.panels, *self.menus, *self.lists, *dialogs, *self.entries} - self.drawn

    def draw(self):
        """Draw all that a user could open now, folded and unfolded, and give the words in it."""
        window = bpy.context.window_manager.windows[0]
        area = next(each for each in window.screen.areas if each.type == "VIEW_3D")
        region = next(each for each in area.regions if each.type == "UI")
        assert "Traceback" not in self._output()
        with bpy.context.temp_override(window=window, area=area, region=region):
            for self.unfolded in (False, True):
                popover = bpy.context.window_manager.popover_begin__internal()
                self._draw_into(Layout(popover.layout, self))
            words = " ".join(_texts(popover.layout.introspect()))
        faults = [line for line in self._output().splitlines() if line and HARMLESS not in line]
        assert not faults, "\n".join(faults)
        return words

    def _draw_into(self, layout):
        for name, panel in self.panels.items():
            if self._is_shown(panel):
                for method in ("draw_header", "draw_header_preset", "draw"):
                    if hasattr(panel, method):
                        self._call(name, panel, getattr(panel, method), layout)
        for name, menu in self.menus.items():
            if self._is_shown(menu):
                self._call(name, menu, menu.draw, layout)
        for name, (menu, draw) in self.entries.items():
            self._call(name, menu, draw, layout)
        for name, operator in self.operators.items():
            category, _, verb = operator.bl_idname.partition(".")
            if getattr(getattr(bpy.ops, category), verb).poll() and hasattr(operator, "draw"):
                for choice in _choices(layout.operator(operator.bl_idname)):
                    properties = layout.operator(operator.bl_idname)
                    for option, value in choice.items():
                        setattr(properties, option, value)
                    self._call(name, operator, operator.draw, layout, properties)

    def _is_shown(self, kind):
        parent = self.panels.get(getattr(kind, "bl_parent_id", ""))
        if parent and not self._is_shown(parent):
            return False
        return not hasattr(kind, "poll") or kind.poll(bpy.context)

    def _call(self, name, kind, draw, layout, properties=None):
        draw(Instance(kind, layout.column(), properties), SidebarContext())
        self.drawn.add(name)

    def _output(self):
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        return "".join(self.capfd.readouterr())


def _is_ours(thing):
    return thing.__module__.startswith(extension.MODULE)


def _choices(properties):
    """Yield a dialog's defaults, and then each item of each of its menus in turn."""
    yield {}
    for each in properties.bl_rna.properties:
        for item in each.enum_items if each.type == "ENUM" else ():
            yield {each.identifier: {item.identifier} if each.is_enum_flag else item.identifier}


def _texts(items):
    for item in items:
        if text := item.get("draw_string"):
            yield text
        yield from _texts(item.get("items", ()))


@pytest.fixture
def interface(blender, capfd):
    return Interface(capfd)
