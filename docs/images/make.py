"""Remakes the pictures in this folder: python docs/images/make.py

It needs the `serve` and `dev` extras, and Chromium on PATH. serve.png shows the shipped model's output. The others
show the annotations below, so they stay the same when the model changes.
"""

import shutil
import socket
import sys
import threading
from pathlib import Path

import spacy
import uvicorn
from playwright.sync_api import Page, sync_playwright

from spacy_sprl import render
from spacy_sprl.annotation.conversion import record_to_doc
from spacy_sprl.formats import plain
from spacy_sprl.server import create_app

FOLDER = Path(__file__).parent
EXAMPLES = {
    "static": """
        The key is in a tin behind the sofa.
        - trajector: The key | indicator: in | landmark: a tin | rcc8: NTPP
        - trajector: a tin | indicator: behind | landmark: the sofa | orientation: BEHIND | frame: INTRINSIC
    """,
    "motion": """
        We drove 12 km north from Cusco to a hut beside the river.
        - trajector: We | motion: drove | distance: 12 km | direction: north | path: from Cusco | path: to a hut \
          | source: Cusco | goal: a hut | frame: ABSOLUTE | meters: 12000 | bearing: 0
        - trajector: a hut | indicator: beside | landmark: the river | rcc8: DC
    """,
    "unsaid": """
        A well and a barn stand on the left.
        - trajector: A well | indicator: on the left | landmark: ? | orientation: LEFT | frame: RELATIVE
        - trajector: a barn | indicator: on the left | landmark: ? | orientation: LEFT | frame: RELATIVE

        Do not go into the shed.
        - trajector: ? | motion: go | path: into the shed | goal: the shed | negated
    """,
}
STORY = """
    The key is in a tin. Anna carried the tin to the shed, and put it on a shelf. The shelf is in the shed.
    - trajector: The key | indicator: in#1 | landmark: a tin
    - trajector: the tin | motion: carried | path: to the shed | goal: the shed
    - trajector: it | motion: put | path: on a shelf | goal: a shelf
    - trajector: The shelf | indicator: in#2 | landmark: the shed#2
"""


def shoot(tab: Page, name: str) -> None:
    tab.add_style_tag(content="body { margin: .6rem auto; }")
    tab.screenshot(path=FOLDER / f"{name}.png", full_page=True, animations="disabled")


def shoot_server(tab: Page) -> None:
    server = uvicorn.Server(uvicorn.Config(create_app(spacy.load("en_sprl")), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        tab.goto(f"http://127.0.0.1:{listener.getsockname()[1]}")
        tab.wait_for_selector(".sprl-relation")
        shoot(tab, "serve")
        server.should_exit = True
        thread.join()


def main() -> None:
    program = shutil.which("chromium") or sys.exit("Chromium is not on PATH.")
    blank = spacy.blank("en")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        tab = browser.new_page(viewport={"width": 840, "height": 100})
        for name, annotated in EXAMPLES.items():
            docs = [record_to_doc(record, blank)[0] for record in plain.loads(annotated)]
            tab.set_content(render(docs, scene=False).html)
            shoot(tab, name)
        story = blank.add_pipe("sentencizer")(record_to_doc(plain.loads(STORY)[0], blank)[0])
        story._.spatial_entities = [[story[4:6], story[9:11], story[17:18]]]
        tab.set_content(render(story).html)
        shoot(tab, "scene")
        shoot_server(tab)


if __name__ == "__main__":
    main()
