"""A site or web build in Chromium, on a phone-sized screen."""

import asyncio
import json
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Dialog, Page, async_playwright

from workbench.devices.driver import KEYS, SLOW_SECONDS, Driver
from workbench.devices.protocol import DeviceError
from workbench.evidence.models import Point
from workbench.evidence.screen import Node, Tree

WIDTH, HEIGHT = 440, 956
STORAGE = "storage.json"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_NO_BACKGROUND_TRAFFIC = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)

# A phone has one screen, so what would open in a new tab opens in this one.
_ONE_TAB = """window.open = url => { if (url) location.assign(url); return null };
for (const kind of ["click", "submit"]) addEventListener(kind, event => {
  for (const each of event.composedPath()) if (each.target == "_blank") each.target = "_top";
}, true)"""

_ANIMATIONS_END = """() => Promise.race([
  new Promise(done => setTimeout(done, 2000)),
  Promise.allSettled(document.getAnimations()
    .filter(each => each.playState == "running" && each.effect.getComputedTiming().endTime < Infinity)
    .map(each => each.finished))])"""

# Only the page knows its stacking order. Finds the innermost element with this box, then what is painted above it.
_COVER = """([x, y, width, height]) => {
  const all = root => [...root.querySelectorAll("*")].flatMap(e => e.shadowRoot ? [e, ...all(e.shadowRoot)] : e);
  const near = (a, b) => Math.abs(a - b) <= 1;
  const mine = all(document).filter(e => {
    const box = e.getBoundingClientRect();
    return near(box.x, x) && near(box.y, y) && near(box.width, width) && near(box.height, height);
  });
  if (!mine.length) return "";
  const own = mine[0], left = Math.max(x, 0), top = Math.max(y, 0);
  const stack = own.getRootNode().elementsFromPoint(
    (left + Math.min(x + width, innerWidth)) / 2, (top + Math.min(y + height, innerHeight)) / 2);
  for (const above of stack) {
    if (own.contains(above)) return "";
    if (above.contains(own)) break;
    const style = getComputedStyle(above);
    const paints = style.backgroundColor != "rgba(0, 0, 0, 0)" || style.backgroundImage != "none"
      || above.matches("img, video, canvas, iframe");
    const text = (above.innerText || "").trim().slice(0, 60);
    if (paints && style.opacity != "0") return text ? `“${text}”` : `a <${above.localName}>`;
  }
  const hittable = getComputedStyle(own).pointerEvents != "none" && own.getClientRects().length == 1;
  return hittable ? "the edge of its scroll view" : "";
}"""


class WebDevice(Driver):
    """Each one is a new browser profile, so it holds none of the user's data."""

    disposable = True
    patience = 2.0
    calm = 0.1
    _browser: Browser
    _page: Page

    def __init__(self, name: str, url: str) -> None:
        super().__init__(name, url if "://" in url else f"http://{url}")
        self._asked = self._asked_before = ""  # The words of the dialog that the last tap raised, and the one before.
        self._connect(self._start())

    async def _start(self) -> None:
        playwright = await self._held.enter_async_context(async_playwright())
        path = next(filter(None, map(shutil.which, _BROWSERS)), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise DeviceError("Chromium is not installed. Install it, or run `playwright install chromium`.")
        self._browser = await playwright.chromium.launch(executable_path=path, args=_NO_BACKGROUND_TRAFFIC)
        self._held.push_async_callback(self._browser.close)
        await self._new_page(None)
        await self._launch(self.app)

    async def _new_page(self, storage: Any) -> None:
        # Only a new context is rid of everything that a site has stored.
        for old in self._browser.contexts:
            await old.close()
        context = await self._browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT},
            device_scale_factor=2,
            has_touch=True,
            accept_downloads=False,
            storage_state=storage,
        )
        await context.add_init_script(_ONE_TAB)
        self._page = await context.new_page()
        self._asked = self._asked_before = ""
        self._page.on("dialog", self._answer)

    async def _answer(self, dialog: Dialog) -> None:
        """The browser's own dialogs are in no screenshot and stop the page, so each is answered and put in the tree."""
        if dialog.type == "beforeunload" or dialog.message == self._asked_before:
            await dialog.accept()
        else:
            self._asked = dialog.message
            await dialog.dismiss()

    def _explain(self, error: BaseException) -> str:
        cause = super()._explain(error)
        return "the browser has stopped. Connect again." if "closed" in cause else cause.partition(": ")[2] or cause

    async def _tap(self, point: Point, seconds: float) -> None:
        self._asked_before, self._asked = self._asked, ""
        if seconds:
            await self._page.mouse.click(*point, delay=seconds * 1000)
        else:
            await self._page.touchscreen.tap(*point)

    async def _swipe(self, start: Point, end: Point, seconds: float) -> None:
        await self._drag(start, None, end, lift=True)

    async def _drag(self, start: Point, at: Point | None, to: Point, *, lift: bool) -> None:
        # A synthesized touch scroll moves nothing and reports no error; the wheel is exact.
        x, y = at or start
        await self._page.mouse.move(*start)
        await self._page.mouse.wheel(x - to[0], y - to[1])

    async def _type(self, text: str) -> None:
        await self._page.keyboard.type(text)

    async def _key(self, code: int) -> None:
        if not (key := dict(KEYS.values()).get(code)):
            raise DeviceError(f"A browser has no key {code}. Use one of {', '.join(KEYS)}.")
        await self._page.keyboard.press(key)

    async def _button(self, button: str) -> None:
        if button == "back":
            await self._page.go_back()
        elif button == "home":
            await self._terminate(self.app)
        else:
            raise DeviceError(f"A browser has no button “{button}”. Use back or home.")

    async def _launch(self, app: str) -> None:
        # Always the address that the user named: an action's bundle id comes from someone else's run.
        if self._page.url == "about:blank":
            await self._page.goto(self.app)

    async def _terminate(self, app: str) -> None:
        await self._page.goto("about:blank")

    async def _open(self, url: str) -> None:
        if urlsplit(url).scheme not in ("http", "https"):
            raise DeviceError(f"A browser is only sent to http and https addresses, and {url} is neither.")
        await self._page.goto(url)

    async def _settle(self) -> None:
        await super()._settle()
        await self._page.evaluate(_ANIMATIONS_END)

    async def _describe(self) -> bytes:
        await self._page.wait_for_load_state("domcontentloaded")
        aria: Any = await self._page.aria_snapshot_json(boxes=True, mode="ai")
        if self._asked:
            words = f"The page said “{self._asked}”, which was cancelled. Tap again for OK."
            aria = [*aria, {"role": "alert", "name": words, "box": {"x": 0, "y": 0, "width": WIDTH, "height": 1}}]
        described = {"viewport": self._page.viewport_size, "aria": aria}
        return json.dumps(described, ensure_ascii=False).encode(errors="replace")

    async def _screenshot(self) -> bytes:
        return await self._page.screenshot()

    def cover(self, tree: Tree, node: Node) -> str:
        return (
            str(self._call("look at an element", self._page.evaluate(_COVER, list(node.frame)))) if node.frame else ""
        )

    def save_data(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        saving = self._page.context.storage_state(path=folder / STORAGE, indexed_db=True)
        self._call("copy the site's data", saving, SLOW_SECONDS)

    def restore_data(self, folder: Path) -> None:
        self._call("replace the site's data", self._restore(folder / STORAGE), SLOW_SECONDS)

    async def _restore(self, file: Path) -> None:
        storage = json.loads(await asyncio.to_thread(file.read_bytes)) if file.exists() else {}
        # A build is often served from another port than it was recorded on. Only the site that the user named is given
        # data, so that a snapshot cannot make the browser visit another.
        here = urlsplit(self.app)
        origin = f"{here.scheme}://{here.netloc}"
        saved = storage.get("origins", [])
        own = [each for each in saved if each["origin"] == origin] or saved[:1]
        origins = [{**each, "origin": origin} for each in own]
        await self._new_page({"cookies": storage.get("cookies", []), "origins": origins})
