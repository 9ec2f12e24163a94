"""Loads reports in headless Chromium, wide and narrow. usage: report_in_browser.py PATH/TO/sgdcert"""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
SCHEDULES = [
    "0.05",
    "cosine(k, 0.05, 20, N)",
    "wsd(k, 0.05, 20, 780, 200)",
    "step_decay(k, 0.05, 300, 0.1)",
    "linear(k, 0.05, 20, N)",
    "inverse_sqrt(k, 0.05, 20)",
]

# The report may run no script, so a page around it does the measuring.
PROBE = """<!DOCTYPE html><meta charset="utf-8"><body>%s<pre id="out"></pre><script>
onload = () => out.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, faults = [];
  for (const chart of page.querySelectorAll(".charts > svg")) {
    const edge = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll("text")]
      .map(label => [label.textContent, label.getBoundingClientRect()]);
    labels.forEach(([text, a], i) => {
      if (a.left < edge.left || a.right > edge.right || a.bottom > edge.bottom)
        faults.push("cut off: " + text);
      for (const [other, b] of labels.slice(0, i))
        if (a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom)
          faults.push(text + " overlaps " + other);
    });
  }
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) faults.push("it scrolls sideways");
  if (page.querySelector("script, link, img, [src], [href]")) faults.push("it runs or loads something");
  if (page.querySelectorAll(".charts > svg").length != 5) faults.push("a chart is missing");
  if (!page.body.textContent.includes("<script>")) faults.push("the column's name is lost");
  return faults;
}));
</script>"""


def main():
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if not browser:
        print("Skipped: chromium is not installed. BROWSER_TEST=1 ./run test installs it.")
        sys.exit(SKIPPED)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.csv").write_text("=1+1,b,<script>\n1,0.5,2\n-0.5,1,1\n1,1,3.5\n0.25,-1,-2\n")
        frames = ""
        for count in (1, 6):
            flags = [word for schedule in SCHEDULES[-count:] for word in ("--schedule", schedule)]
            subprocess.run(
                [
                    Path(sys.argv[1]).resolve(),
                    "analyze",
                    "data.csv",
                    "--steps",
                    "1000",
                    "--report",
                    "report.html",
                    *flags,
                ],
                cwd=folder,
                check=True,
                stdout=subprocess.DEVNULL,
            )
            report = html.escape((folder / "report.html").read_text("utf-8"))
            frames += "".join(
                f'<iframe width="{width}" height="900" srcdoc="{report}"></iframe>' for width in (360, 1400)
            )
        (folder / "probe.html").write_text(PROBE % frames, "utf-8")
        done = subprocess.run(
            [
                browser,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                f"--user-data-dir={folder / 'profile'}",
                *(["--no-sandbox"] if os.geteuid() == 0 else []),
                "--dump-dom",
                (folder / "probe.html").as_uri(),
            ],
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=True,
        )
    faults = json.loads(html.unescape(re.search(r'<pre id="out">(.*?)</pre>', done.stdout, re.S)[1]))
    print(faults)
    sys.exit(0 if faults == [[]] * 4 else 1)


main()
