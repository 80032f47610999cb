"""Record the README's picture: python -m tools.record_growth"""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import launch, serving, settle

PICTURE = Path(__file__).parents[1] / "docs" / "growing.gif"
KEYS = ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "End", "Home")
FRAME_MS = 2_200

if __name__ == "__main__":
    with sync_playwright() as playwright, serving() as server:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 768})
        page.goto(server.url)
        frames = []
        for key in KEYS:
            settle(page)
            page.keyboard.press(key)
            settle(page)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    # A viewer that cannot play it shows the first frame, so that one is the second split.
    first, *rest = frames[1:] + frames[:1]
    first.save(PICTURE, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)
