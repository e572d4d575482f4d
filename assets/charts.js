// Draws each element that has a data-chart attribute, which src/admin/pages/charts.ts writes.
import uPlot from "./uplot.js";

const HEIGHT = 170;
const FONT = "11px system-ui, sans-serif";

const number = (value, digits) => value.toLocaleString("en", { maximumFractionDigits: digits });
const FORMATS = {
  count: (value) => number(value, 0),
  ms: (value) => (value > 0 && value < 1000 ? `${number(value, 0)} ms` : `${number(value / 1000, 1)} s`),
  dollars: (value) => `$${number(value, value < 1 ? 4 : 2)}`,
  share: (value) => `${number(value * 100, 1)}%`,
};
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);

/** Each element's plot, and the data that it shows. */
const drawn = new Map();

/** The legend's choices last as long as the tab, through redrawing and reloading. */
const choiceKey = (unit, index) => `hidden ${unit} ${index}`;

/** As wide as its longest label, which would otherwise lose its first digits. */
function axisWidth({ ctx }, labels) {
  ctx.save();
  ctx.font = FONT;
  const widths = (labels ?? []).map((label) => ctx.measureText(label).width);
  ctx.restore();
  return Math.ceil(Math.max(36, ...widths)) + 14;
}

/** A canvas cannot read light-dark(), so the browser resolves the colour on an element first. */
function colour(name, opacity = 1) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g);
  probe.remove();
  return `rgba(${red}, ${green}, ${blue}, ${opacity})`;
}

function styleOf({ shape, tone, values }) {
  const stroke = colour(tone);
  const hidden = { show: false };
  if (shape === "limit") return { stroke, dash: [5, 5], width: 1, points: hidden };
  if (shape === "bars") {
    return { stroke, fill: stroke, width: 0, points: hidden, paths: uPlot.paths.bars({ size: [0.62, 36] }) };
  }
  // A value between two gaps has no line to lie on.
  const points = { show: values.length < 10 || values.includes(null), size: 5, fill: stroke };
  return { stroke, fill: colour(tone, 0.07), width: 2, points };
}

function draw(element) {
  const { unit, labels, series } = JSON.parse(element.dataset.chart);
  const format = FORMATS[unit];
  const axis = { stroke: colour("muted"), font: FONT, ticks: { show: false } };
  const top = (max) => (unit === "share" ? 1 : (max || 1) * 1.08);
  const options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [10, 8, 0, 0],
    cursor: { y: false, drag: { x: false } },
    hooks: {
      setSeries: [(plot, index) => sessionStorage.setItem(choiceKey(unit, index), !plot.series[index].show)],
    },
    scales: {
      x: { time: false, range: [-0.5, labels.length - 0.5] },
      y: { range: (_plot, _min, max) => [0, top(max)] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 56,
        incrs: WHOLE_STEPS,
        grid: { show: false },
        values: (_plot, ticks) => ticks.map((tick) => labels[tick] ?? ""),
      },
      {
        ...axis,
        size: axisWidth,
        ...(unit === "count" && { incrs: WHOLE_STEPS }),
        grid: { stroke: colour("line"), width: 1 },
        values: (_plot, ticks) => ticks.map(format),
      },
    ],
    series: [
      { label: " ", value: (_plot, index) => labels[index] ?? "" },
      ...series.map((one, index) => ({
        label: one.label,
        show: sessionStorage.getItem(choiceKey(unit, index + 1)) !== "true",
        value: (_plot, value) => (value === null ? "" : format(value)),
        ...styleOf(one),
      })),
    ],
  };
  return new uPlot(options, [[...labels.keys()], ...series.map(({ values }) => values)], element);
}

export function drawCharts(force = false) {
  for (const [element, { plot, data }] of drawn) {
    if (!force && element.isConnected && element.dataset.chart === data) continue;
    plot.destroy();
    drawn.delete(element);
  }
  for (const element of document.querySelectorAll("[data-chart]")) {
    if (!drawn.has(element)) drawn.set(element, { plot: draw(element), data: element.dataset.chart });
  }
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(true));
addEventListener("resize", () => {
  for (const [element, { plot }] of drawn) plot.setSize({ width: element.clientWidth, height: HEIGHT });
});
