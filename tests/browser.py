"""Drives a report in headless Chromium."""

import json
import math
import os
import re
import shutil
import zlib
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.support import ROOT

AXE = ROOT / ".cache/axe-core/node_modules/axe-core/axe.min.js"
SERIOUS = ("serious", "critical")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("chromium is not on the path")
    environment = os.environ | {"LD_PRELOAD": ""}  # Chromium has an allocator of its own.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET, env=environment)


class OpenReport:
    def __init__(self, browser, path, address="", **device):
        self.problems = []
        url = path.as_uri()
        self.page = page = browser.new_page(offline=True, timezone_id="America/Los_Angeles", **device)
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        page.on("pageerror", self.problems.append)
        page.on("dialog", self.problems.append)
        page.on(
            "request",
            lambda request: request.url.startswith((url, "blob:", "data:")) or self.problems.append(request.url),
        )
        page.goto(f"{url}#{address}")
        self.choose()

    def choose(self, **controls):
        for name, value in controls.items():
            self.page.select_option(f"select[name={name}]", value, force=True)  # On a phone it is in a menu.
        self.page.wait_for_selector("body[data-state=ready]", timeout=60_000)

    def unfold(self):
        self.page.locator("nav button").dispatch_event("click")
        self.choose()
        return self

    def panel(self, title):
        return self.page.locator(f"article[data-title={json.dumps(title, ensure_ascii=False)}]")

    def headline(self, title):
        return self.panel(title).locator("h3").inner_text()

    def text(self, title):
        return self.panel(title).inner_text()

    def heading(self):
        return self.page.locator("h1").inner_text()

    def reasons(self):
        """The lines that stand for panels and sections without data."""
        return "\n".join(self.page.locator(".bare, section:not(.bare) .empty:visible").all_inner_texts())

    def chart_texts(self, title):
        return self.panel(title).locator("svg text").all_text_contents()

    def tip(self, title):
        return self.panel(title).locator(".tip").inner_text().splitlines()

    def press(self, title, *keys):
        for key in keys:
            self.panel(title).locator(".chart").press(key)
        return self.tip(title)

    def save(self, title, kind):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=f"Save {title} as {kind}", exact=True).click()
        return download.value.path().read_bytes()

    def undrawn(self):
        """The titles of the open panels that show no mark, figure or row, or whose chart the keyboard cannot read."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("article:not(details:not([open]) *)")].filter((article) => {
                const chart = article.querySelector(".chart");
                chart?.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
                if (chart && /^$|null|undefined|NaN|\\d{12}/.test(chart.querySelector(".tip").textContent)) return true;
                const wanted = chart ? ".role-mark path, .role-mark line" : ".figure, td, li";
                return ![...article.querySelectorAll(wanted)].some((mark) => mark.getBoundingClientRect().width > 0);
            }).map((article) => article.dataset.title)"""
        )

    def cut_off(self):
        """The texts that reach beyond their card or their chart."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("article :is(text, td, dd)")].filter((part) => {
                const [inner, outer] = [part, part.closest("svg, article")].map((e) => e.getBoundingClientRect());
                const isShown = inner.width && part.getAttribute("opacity") !== "0";
                return isShown && (inner.left < outer.left - 2 || inner.right > Math.min(outer.right + 2, innerWidth));
            }).map((part) => part.textContent)"""
        )

    def overlaps(self):
        """The pairs of a chart's labels that cover each other. A text with a stroke is only a name's halo."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll(".chart svg")].flatMap((svg) => {
                const texts = [...svg.querySelectorAll("text:not([opacity='0']):not([stroke])")]
                    .map((text) => [text.textContent, text.getBoundingClientRect()]).filter(([words]) => words);
                const cover = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
                    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
                return texts.flatMap(([words, box], place) =>
                    texts.slice(place + 1).filter(([, other]) => cover(box, other)).map(([other]) => [words, other]));
            })"""
        )

    def serious_faults(self):
        if not AXE.exists():
            pytest.skip("axe-core is not in .cache, where .ci/run puts it")
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in SERIOUS]

    def printed_sizes(self):
        """The size in points of each text in the PDF: its font's size, times the scale that is in force there."""
        sizes = []
        compressed = rb"/FlateDecode\s+/Length \d+>> stream\n(.*?)\nendstream"
        for stream in re.findall(compressed, self.page.pdf(format="A4"), re.S):
            scales = [1.0]
            for *numbers, operator in filter(None, map(bytes.split, zlib.decompress(stream).splitlines())):
                if operator == b"q" and not numbers:
                    scales.append(scales[-1])
                elif operator == b"Q" and not numbers:
                    scales.pop()
                elif operator == b"cm" and len(numbers) == 6:
                    scales[-1] *= math.hypot(float(numbers[0]), float(numbers[1]))
                elif operator == b"Tf":
                    sizes.append(round(float(numbers[-1]) * scales[-1], 2))
        return sizes
