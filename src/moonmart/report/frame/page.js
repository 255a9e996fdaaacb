// Lays out the sections, and draws their charts again when the choice, the width or the medium changes.

// The widths that fit A4 and Letter. A chart that was scaled down to them would have labels too small to read.
const PAPER = { narrow: 325, wide: 680 };

class Page {
  constructor(report) {
    this.report = report;
    this.main = document.querySelector("main");
    this.dark = matchMedia("(prefers-color-scheme: dark)");
    this.work = Promise.resolve();
    this.waiting = 0;
    this.views = [];
    this.controls = new Controls(report, (change) => this.refresh(change));
    this.dark.addEventListener("change", () => this.queue(() => this.drawCharts()));
    addEventListener("resize", () => this.queue(() => this.width !== this.main.clientWidth && !this.isPrinting && this.drawCharts()));
    for (const [event, isPrinting] of [["beforeprint", true], ["afterprint", false]]) {
      addEventListener(event, () => { this.isPrinting = isPrinting; this.queue(() => this.drawCharts()); });
    }
    this.refresh(() => this.controls.readAddress());
  }

  /** Runs one job after another. The page's height is held meanwhile, or it would jump under the reader. */
  queue(job) {
    document.body.dataset.state = "drawing";
    this.waiting++;
    this.work = this.work.then(() => {
      this.main.style.minHeight = `${this.main.offsetHeight}px`;
      return job();
    }).catch(console.error).then(() => {
      this.main.style.minHeight = "";
      if (--this.waiting === 0) document.body.dataset.state = "ready";
    });
  }

  refresh(change) {
    this.queue(async () => {
      await change();
      document.querySelector("h1").textContent = document.title = this.controls.heading();
      this.cards = [];
      const sections = this.report.sections.map((section) => this.section(section)).filter(Boolean);
      this.main.replaceChildren(...sections);
      document.querySelector("nav").replaceChildren(...sections.filter((section) => !section.matches(".bare")).map((section) =>
        button(section.firstChild.textContent, () => { section.scrollIntoView(); section.focus({ preventScroll: true }); })));
      return this.drawCharts();
    });
  }

  /** Panels without data get no card. They share a line for each reason, and a section of only such is one line. */
  section({ title, panels }) {
    const composed = panels.map((panel) => ({ title: panel.title, ...compose(this.report, this.controls, panel) }));
    const cards = composed.flatMap((panel) => panel.cards);
    const reasons = grouped(composed.filter((panel) => panel.reason), ["reason"]);
    if (!cards.length && !reasons.length) return null;
    this.cards.push(...cards);
    const lines = (cards.length ? reasons : reasons.slice(0, 1)).map(({ shared, rows }) =>
      element("p", "empty", cards.length ? element("strong", "", `${rows.map((panel) => panel.title).join("; ")}: `) : "", shared.reason));
    const articles = cards.length ? element("div", "panels", ...cards.map((made) => made.article)) : "";
    return Object.assign(element("section", cards.length ? "" : "bare", element("h2", "", title), articles, ...lines), { tabIndex: -1 });
  }

  async drawCharts() {
    this.width = this.main.clientWidth;
    for (const view of this.views.splice(0)) view.finalize();
    const charted = this.cards.filter((made) => made.frame);
    const widths = charted.map(({ panel, frame }) => (this.isPrinting ? PAPER[panel.is_wide ? "wide" : "narrow"] : frame.clientWidth));
    await Promise.all(charted.map(async (made, number) => {
      const canvas = element("div");
      canvas.setAttribute("aria-hidden", "true");
      const view = await drawChart(this.report, made.drawing, widths[number], this.dark.matches && !this.isPrinting, canvas);
      this.views.push(view);
      made.frame.replaceChildren(canvas);
      made.frame.classList.remove("is-read");
      made.marks = marksOf(view, made.panel.chart);
      makeReadable(made.frame, made.marks, made.panel.chart.usermeta.values);
    }));
  }
}

unpack(0).then((report) => new Page(report));
