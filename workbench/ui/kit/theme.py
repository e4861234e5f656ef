"""Colours and fonts, light and dark."""

import functools
from dataclasses import asdict, dataclass
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from workbench.base import paths, settings


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    stage: str  # Behind screenshots.
    line: str
    edge: str
    hover: str
    selected: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    real: str
    not_a_bug: str
    design: str
    warning: str
    warning_wash: str


LIGHT = Theme(
    window="#f5f6f8",
    panel="#ffffff",
    stage="#e9ebf0",
    line="#e0e3e9",
    edge="#cbd0da",
    hover="#eceef3",
    selected="#e6e9fd",
    text="#191c23",
    muted="#5d6677",
    faint="#9aa2b1",
    accent="#4353dd",
    on_accent="#ffffff",
    real="#c2333f",
    not_a_bug="#13795b",
    design="#7d48c9",
    warning="#96600a",
    warning_wash="#fdf3dc",
)
DARK = Theme(
    window="#16181d",
    panel="#1d2027",
    stage="#0f1114",
    line="#2b2f39",
    edge="#3c424f",
    hover="#272b34",
    selected="#2b3157",
    text="#e8eaef",
    muted="#9ba3b3",
    faint="#626a7a",
    accent="#93a0ff",
    on_accent="#12141c",
    real="#ff8790",
    not_a_bug="#5fd0a5",
    design="#c39dff",
    warning="#ecb95c",
    warning_wash="#372e1b",
)
# A verdict is never told by colour alone: (its mark, its colour's name).
VERDICTS = {
    "real": ("●", "real"),
    "not-a-bug": ("○", "not_a_bug"),
    "design-intent": ("◆", "design"),
    "unsure": ("?", "warning"),
}
AMBER = "#ffb020"  # A warning's mark. It lies on other people's screens, so it is the same in either theme.

_current = LIGHT


def current() -> Theme:
    return _current


def colour(name: str, alpha: int = 255) -> QColor:
    result = QColor(getattr(_current, name))
    result.setAlpha(alpha)
    return result


@functools.cache
def font(size: int = 13, *, strong: bool = False) -> QFont:
    result = QFont("Inter")
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def fixed_font() -> QFont:
    result = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    result.setPixelSize(12)
    return result


def install(app: QApplication) -> None:
    """All but the style sheet. `apply` that once the window is built, or each new parent restyles a widget."""
    for file in paths.resource("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    app.setFont(font())
    app.styleHints().colorSchemeChanged.connect(apply)
    _choose_colours(app)


def chosen() -> str:
    """`light`, `dark` or `system`."""
    return settings.read("theme", str, "system")


def _choose_colours(app: QApplication) -> None:
    global _current
    choice, system_is_dark = chosen(), app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    # Qt's own colour schemes do nothing on a bare X server, so every role is supplied.
    palette, role = QPalette(colour("panel"), colour("window")), QPalette.ColorRole
    for name, roles in {
        "panel": (role.Base, role.ToolTipBase),
        "window": (role.AlternateBase,),
        "text": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        "muted": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Link, role.Accent),
        "on_accent": (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    app.setPalette(palette)


def apply() -> None:
    """Widgets hear of it as a `StyleChange` event."""
    _choose_colours(app := cast(QApplication, QApplication.instance()))
    sheet, shade = Template(paths.resource("style.qss").read_text("utf-8")), "light" if _current is LIGHT else "dark"
    icons = paths.resource("icons").as_posix()
    app.setStyleSheet(sheet.substitute(asdict(_current), icons=icons, shade=shade, amber=AMBER))
