"use strict";
// Draws the charts that zec/reporting/charts.py describes, as SVG, so that they print sharply.
// Text reaches the page only as text nodes.

const DATA = JSON.parse(document.getElementById("charts").textContent);
const WIDTH = 900, LEFT = 62, RIGHT = WIDTH - 12, PER_INCH = 88, TITLE = 26, FOOT = 42;
const DAY = 1440, MINUTE_STEPS = [10, 30, 60, 180, 360, 720, ...[1, 2, 7, 14, 28, 91, 364].map((n) => n * DAY)];

function element(name, attributes = {}, ...children) {
  const html = ["div", "span", "b"].includes(name);
  const made = document.createElementNS(`http://www.w3.org/${html ? "1999/xhtml" : "2000/svg"}`, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function figures(value, decimals) {
  const digits = decimals === undefined
    ? { maximumSignificantDigits: 10 }
    : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (value + 0).toLocaleString("en", digits).replace("-", "−");
}

function stamp(minutes, withDay, withTime) {
  const [weekday, day, month, , time] = new Date(minutes * 6e4).toUTCString().replace(",", "").split(" ");
  return [withDay && `${weekday} ${+day} ${month}`, withTime && time.slice(0, 5)].filter(Boolean).join(" ");
}

function extent(values) {
  let low = Infinity, high = -Infinity;
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low <= high ? [low, high] : [0, 1];
}

function padded([low, high], least) {
  const margin = Math.max((high - low) * 0.05, (least - (high - low)) / 2);
  return [low - margin, high + margin];
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step);
}

// Places and labels of about `count` ticks. On a log axis, the ends and the places are logarithms.
function numberTicks(low, high, count, log) {
  if (log && high - low > 0.7) {
    const factors = high - low > count / 2 ? [1] : [1, 2, 5];
    return multiples(1, Math.floor(low), high)
      .flatMap((power) => factors.map((factor) => [power + Math.log10(factor), figures(factor * 10 ** power)]))
      .filter(([place]) => place >= low && place <= high);
  }
  if (log) [low, high] = [10 ** low, 10 ** high];
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.8);
  if (multiples(step, low, high).length < 2 && !log && count < 6) return numberTicks(low, high, count + 1, log);
  return multiples(step, low, high).map((value) => [log ? Math.log10(value) : value, figures(value)]);
}

function mark(series, x, y) {
  const attributes = { cx: x, cy: y, r: series.look === "ring" ? 6 : 3.3, class: series.look, color: series.colour };
  return element("circle", attributes);
}

function swatch(series) {
  const filled = series.look === "band" || series.look === "shade";
  const shape = series.dots ? mark(series, 11, 7) : element("path", {
    d: filled ? "M0 1H22V13H0Z" : "M0 7H22", class: series.look, color: series.colour,
  });
  return element("svg", { viewBox: "0 0 22 14" }, shape);
}

// One chart with its arrays unpacked. Times are minutes in UTC, so a change of the clock moves no line.
class Chart {
  constructor(described) {
    Object.assign(this, described);
    const { times } = this;
    this.steps = times && Array.from({ length: times.count }, (_, k) => times.first + k * times.step);
    let bottom = 0;
    this.panels = described.panels.map((panel) => {
      const top = bottom + TITLE;
      bottom += panel.height * PER_INCH;
      const series = panel.series.map((one) => {
        const values = DATA.arrays[one.y].map((value) => (value === null ? null : value / 10 ** panel.decimals));
        return {
          ...one,
          values,
          dots: one.look === "dots" || one.look === "ring",
          xs: this.steps ?? (this.logX ? one.x.map(Math.log10) : one.x),
          ys: panel.log ? values.map(Math.log10) : values,
        };
      });
      return { ...panel, series, top, bottom };
    });
    this.bottom = bottom;
    this.series = this.panels.flatMap((panel) => panel.series);
    this.whole = times ? extent(this.steps) : padded(extent(this.series.flatMap((one) => one.xs)), 0.01);
  }

  offset(time) {
    return (this.offsets.findLast(([from]) => from <= time) ?? this.offsets[0])[1];
  }

  timeTicks(low, high) {
    const step = MINUTE_STEPS.find((minutes) => (high - low) / minutes <= 9) ?? MINUTE_STEPS.at(-1);
    const monday = step >= 7 * DAY ? 4 * DAY : 0;
    return multiples(step, low + this.offset(low) - monday, high + this.offset(high) - monday).map((tick, k) => {
      const local = tick + monday, midnight = local % DAY === 0;
      const withDay = midnight || (k === 0 && high - low < DAY);
      return [local - this.offset(local - this.offset(local)), stamp(local, withDay, !midnight)];
    });
  }

  draw([low, high]) {
    this.x = (value) => LEFT + ((value - low) / (high - low)) * (RIGHT - LEFT);
    const ticks = this.times ? this.timeTicks(low, high) : numberTicks(low, high, 8, this.logX);
    const label = (x, y, text) => element("text", { x, y: this.bottom + y, "text-anchor": "middle" }, text);
    const inside = ticks.filter(([place, text]) => this.x(place) + 3.3 * text.length < WIDTH);
    return element(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${this.bottom + FOOT}`, role: "img" },
      ...this.panels.flatMap((panel) => this.drawPanel(panel, low, high, ticks)),
      ...inside.map(([place, text]) => label(this.x(place), 17, text)),
      label((LEFT + RIGHT) / 2, 35, this.xLabel + (this.logX ? ", logarithmic scale" : "")),
    );
  }

  drawPanel(panel, low, high, ticks) {
    const { top, bottom } = panel, height = bottom - top;
    const seen = panel.series.flatMap(({ xs, ys, spread }) =>
      ys.flatMap((y, k) => (y !== null && xs[k] >= low && xs[k] <= high ? [y - spread, y + spread] : [])));
    const [lowest, highest] = extent(seen), narrowest = panel.log ? 0.01 : 4 / 10 ** panel.decimals;
    const [least, most] = padded([lowest, lowest === 0 ? Math.max(highest, narrowest) : highest], narrowest);
    panel.y = (value) => bottom - ((value - least) / (most - least)) * height;
    const levels = numberTicks(least, most, Math.max(2.5, height / 38), panel.log);
    // An inner <svg> cuts off what lies beyond the axes.
    const box = { x: LEFT, y: top, width: RIGHT - LEFT, height };
    const plot = element("svg", { ...box, viewBox: Object.values(box).join(" ") });
    for (const span of this.shaded ?? []) {
      const [from, to] = span.map((k) => this.x(this.times.first + (k - 1) * this.times.step));
      plot.append(element("rect", { class: "shade", x: from, y: top, width: to - from, height }));
    }
    const grid = [
      ...ticks.map(([place]) => `M${this.x(place)} ${top}V${bottom}`),
      ...[...levels.map(([place]) => panel.y(place)), bottom].map((y) => `M${LEFT} ${y}H${RIGHT}`),
    ];
    plot.append(element("path", { class: "grid", d: grid.join("") }));
    plot.append(...panel.series.map((one) => this.drawSeries(one, panel.y, low, high)));
    const title = panel.title + (panel.log ? ", logarithmic scale" : "");
    return [
      element("text", { class: "title", x: LEFT, y: top - 7 }, title),
      ...levels.map(([place, text]) =>
        element("text", { x: LEFT - 6, y: panel.y(place) + 4, "text-anchor": "end" }, text)),
      plot,
    ];
  }

  drawSeries(series, y, low, high) {
    const { xs, ys, spread } = series;
    if (series.dots) return element("g", {}, ...xs.map((x, k) => mark(series, this.x(x), y(ys[k]))));
    const pieces = [[]];
    ys.forEach((value, k) => {
      if (value !== null && !(xs[k + 1] < low) && !(xs[k - 1] > high)) pieces.at(-1).push(k);
      else if (pieces.at(-1).length) pieces.push([]);
    });
    const along = (piece, shift) => piece.map((k) => `${this.x(xs[k]).toFixed(1)} ${y(ys[k] + shift).toFixed(1)}`);
    const outline = (piece) => (spread ? [...along(piece, spread), ...along(piece, -spread).reverse()] : along(piece, 0));
    const d = pieces.filter((piece) => piece.length).map((piece) => `M${outline(piece).join("L")}`).join("");
    return element("path", { d, class: series.look, color: series.colour });
  }

  legend() {
    const entries = new Map(this.series.map((one) => [one.label, one]));
    if (this.shaded?.length) entries.set(DATA.shadedLabel, { look: "shade" });
    return [...entries].map(([label, one]) => element("span", {}, swatch(one), label));
  }

  // What lies under the pointer: every value at the nearest time, or else the nearest point.
  reading(x, y) {
    const line = (one, text) => element("div", {}, swatch(one), text);
    const heading = (text) => element("div", {}, element("b", {}, text));
    if (this.times) {
      const k = this.steps.reduce((best, time, at) =>
        (Math.abs(this.x(time) - x) < Math.abs(this.x(this.steps[best]) - x) ? at : best), 0);
      const lines = this.panels.flatMap(({ title, series, decimals }) => {
        const known = series.filter((one) => !one.spread && one.values[k] !== null);
        const values = known.map((one) => line(one, `${one.label}: ${figures(one.values[k], decimals)}`));
        return known.length ? [element("div", { class: "note" }, title), ...values] : [];
      });
      const time = this.steps[k];
      return { x: this.x(time), lines: [heading(stamp(time + this.offset(time), true, true)), ...lines] };
    }
    const [panel] = this.panels;
    let nearest = null, distance = 40;
    for (const one of panel.series) {
      one.xs.forEach((place, k) => {
        const away = Math.hypot(this.x(place) - x, panel.y(one.ys[k]) - y);
        if (away <= distance) [nearest, distance] = [[one, k], away];
      });
    }
    if (!nearest) return null;
    const [one, k] = nearest;
    return {
      x: this.x(one.xs[k]),
      lines: [
        heading(one.names[k] ?? one.label),
        line(one, `${panel.title.split(":")[0]}: ${figures(one.values[k], panel.decimals)}`),
        element("div", {}, `${this.xLabel}: ${figures(one.x[k])}`),
      ],
    };
  }
}
