// What the reader can do: pick, zoom and point at charts, and sort and unfold tables.

const ZOOMS = { in: [0.25, 0.75], out: [-0.5, 1.5], earlier: [-0.5, 0.5], later: [0.5, 1.5] };

function runChart(holder) {
  const picker = holder.querySelector("select"), drawing = holder.querySelector(".drawing");
  const tip = element("div", { class: "tip", hidden: "" });
  const cursor = element("rect", { class: "cursor", y: TITLE });
  let chart, view, zoomed = false, dragStart = null;
  holder.append(tip);

  function show(wanted) {
    const [first, last] = chart.whole;
    const narrowest = chart.times ? 6 * chart.times.step : (last - first) / 1000;
    const width = Math.min(Math.max(wanted[1] - wanted[0], narrowest), last - first);
    const low = Math.max(first, Math.min((wanted[0] + wanted[1] - width) / 2, last - width));
    view = [low, low + width];
    zoomed = width < (last - first) * 0.999;
    const picture = chart.draw(view);
    picture.setAttribute("aria-label", holder.dataset.description);
    drawing.replaceChildren(picture);
    for (const button of holder.querySelectorAll("button")) button.disabled = !zoomed && button.dataset.zoom !== "in";
    tip.hidden = true;
  }

  function pick() {
    chart = new Chart(DATA.charts[holder.id][picker?.selectedIndex ?? 0]);
    holder.querySelector(".legend").replaceChildren(...chart.legend());
    show(zoomed ? view : chart.whole);
  }

  const zoom = (shares) => show(shares.map((share) => view[0] + share * (view[1] - view[0])));

  function place(event) {
    const box = drawing.getBoundingClientRect(), scale = WIDTH / box.width;
    return [Math.min(Math.max((event.clientX - box.left) * scale, LEFT), RIGHT), (event.clientY - box.top) * scale];
  }

  function point(from, to) {
    const size = { x: Math.min(from, to), width: Math.abs(to - from) || 0.1, height: chart.bottom - TITLE };
    for (const [key, value] of Object.entries(size)) cursor.setAttribute(key, value);
    drawing.firstChild.append(cursor);
  }

  function leave() {
    tip.hidden = true;
    cursor.remove();
  }

  drawing.onpointermove = (event) => {
    const [x, y] = place(event);
    leave();
    if (dragStart !== null) return point(dragStart, x);
    const reading = chart.reading(x, y);
    if (!reading) return;
    point(reading.x, reading.x);
    tip.replaceChildren(...reading.lines);
    tip.hidden = false;
    const box = holder.getBoundingClientRect();
    tip.style.left = `${event.clientX - box.left + (x > WIDTH / 2 ? -tip.offsetWidth - 16 : 16)}px`;
    tip.style.top = `${Math.max(0, event.clientY - box.top - tip.offsetHeight / 2)}px`;
  };
  drawing.onpointerdown = (event) => {
    if (event.button) return;
    [dragStart] = place(event);
    drawing.setPointerCapture(event.pointerId);
  };
  drawing.onpointerup = (event) => {
    const ends = [dragStart, place(event)[0]].sort((a, b) => a - b);
    if (dragStart !== null && ends[1] - ends[0] > 6) zoom(ends.map((x) => (x - LEFT) / (RIGHT - LEFT)));
    dragStart = null;
  };
  drawing.onpointercancel = () => (dragStart = null);
  drawing.onpointerleave = leave;
  drawing.ondblclick = () => show(chart.whole);
  for (const button of holder.querySelectorAll("button")) {
    button.onclick = () => (button.dataset.zoom === "all" ? show(chart.whole) : zoom(ZOOMS[button.dataset.zoom]));
  }
  picker?.addEventListener("change", pick);
  pick();
}

function runTable(holder) {
  const body = holder.querySelector("tbody"), rows = [...body.rows], unfold = holder.querySelector(".unfold");
  const headings = [...holder.querySelectorAll("th")];
  const words = new Intl.Collator("en", { numeric: true });

  function fold() {
    const shown = unfold?.getAttribute("aria-expanded") === "false" ? +holder.dataset.rows : Infinity;
    [...body.rows].forEach((row, k) => row.classList.toggle("folded", k >= shown && !row.matches(".pinned")));
  }

  function sort(heading, column) {
    const way = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
    body.append(...[...rows].sort((first, second) => {
      const [a, b] = [first.cells[column], second.cells[column]];
      if (a.dataset.key === undefined) return way * words.compare(a.textContent, b.textContent);
      // Empty cells go last either way.
      return !a.dataset.key - !b.dataset.key || way * (a.dataset.key - b.dataset.key);
    }));
    fold();
  }

  headings.forEach((heading, column) =>
    heading.querySelector("button")?.addEventListener("click", () => sort(heading, column)));
  const invitation = unfold?.textContent;
  unfold?.addEventListener("click", () => {
    const opening = unfold.getAttribute("aria-expanded") === "false";
    unfold.setAttribute("aria-expanded", opening);
    unfold.textContent = opening ? "Show fewer" : invitation;
    fold();
    if (!opening) holder.scrollIntoView({ block: "nearest" });
  });
  fold();
}

document.querySelectorAll(".listing").forEach(runTable);
document.querySelectorAll(".chart").forEach(runChart);
document.getElementById("every-index").onchange = (event) =>
  document.getElementById("ranking").classList.toggle("every-index", event.target.checked);
for (const room of document.querySelectorAll("[data-zone]")) {
  room.onclick = () => {
    const picker = document.querySelector("#temperatures select");
    picker.selectedIndex = +room.dataset.zone;
    picker.dispatchEvent(new Event("change"));
    document.getElementById("fit").scrollIntoView();
  };
}
