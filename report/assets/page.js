// Draws the charts that page.cpp describes in data-chart attributes, and works the sliders.
"use strict";

const INK = "#1f2937";
const FAINT = "#5b6472";
const RULE = "#e2e5ea";
const FONT = "Helvetica, Arial, sans-serif";

function axisOptions(axis, spec) {
  const options = {
    title: { display: axis.title !== "", text: axis.title },
    stacked: spec.kind === "stacked",
    grid: { color: (line) => (line.tick?.value === 0 && axis === spec.y && axis.min < 0 ? FAINT : RULE) },
  };
  if (axis.named) {
    const labels = axis.ticks.map(([, label]) => label);
    return { ...options, type: "category", labels, offset: true, grid: { display: false } };
  }
  const labels = new Map(axis.ticks);
  return {
    ...options,
    type: axis.log ? "logarithmic" : "linear",
    min: axis.min,
    max: axis.max,
    afterBuildTicks: (scale) => {
      scale.ticks = axis.ticks.map(([value]) => ({ value }));
    },
    ticks: { callback: (value) => labels.get(value), maxRotation: 0, autoSkip: false },
  };
}

function dataset(series, spec) {
  const markers = series.style === "markers";
  const named = (point) => ({ ...point, x: spec.x.ticks[point.x][1] });
  const shared = { label: series.name, data: spec.x.named ? series.points.map(named) : series.points };
  if (spec.kind !== "curves") return { ...shared, backgroundColor: series.colour, maxBarThickness: 90 };
  const dots = series.style === "line" && series.points.length <= 40;
  return {
    ...shared,
    showLine: !markers,
    order: markers ? 0 : 1,
    borderColor: series.colour,
    backgroundColor: markers ? "#fff" : series.colour,
    borderWidth: series.style === "dashed" ? 1.5 : 2,
    borderDash: series.style === "dashed" ? [5, 3] : [],
    pointRadius: markers ? 3.5 : dots ? 1.5 : 0,
    pointBorderWidth: 1.5,
    pointHitRadius: 8,
    clip: 8,
  };
}

function stroke(context, colour, dash, ...spots) {
  context.strokeStyle = colour;
  context.setLineDash(dash);
  context.beginPath();
  for (const [x, y] of spots) context.lineTo(x, y);
  context.stroke();
  context.setLineDash([]);
}

// Writes beside (x, y), on the side that has room, and moves inwards until it covers no other label.
function label(chart, taken, text, x, y, colour, prefersLeft) {
  const { ctx: context, chartArea: area } = chart;
  const width = context.measureText(text).width;
  const onLeft = x + 7 + width > area.right || (prefersLeft && x - 7 - width > area.left);
  const left = onLeft ? x - 7 - width : x + 7;
  const step = y > (area.top + area.bottom) / 2 ? -13 : 13;
  const covers = (other) => Math.abs(other.y - y) < 13 && left < other.right && other.left < left + width;
  while (taken.some(covers)) y += step;
  taken.push({ left, right: left + width, y });
  context.strokeStyle = "#fff";
  context.lineWidth = 3;
  context.strokeText(text, left, y);
  context.lineWidth = 1;
  context.fillStyle = colour;
  context.fillText(text, left, y);
}

// Bands, thresholds, error bars and the labels of points, none of which Chart.js draws.
function annotations(spec) {
  const beforeDatasetsDraw = (chart) => {
    const { ctx: context, scales } = chart;
    spec.series.forEach((series, index) => {
      if (!series.band || !chart.isDatasetVisible(index)) return;
      const edge = (end) => series.points.map((point) =>
        [scales.x.getPixelForValue(point.x), scales.y.getPixelForValue(point[end] ?? point.y)]);
      context.save();
      Object.assign(context, { fillStyle: series.colour, globalAlpha: 0.16 });
      context.beginPath();
      for (const [x, y] of [...edge("low"), ...edge("high").reverse()]) context.lineTo(x, y);
      context.fill();
      context.restore();
    });
  };
  const afterDatasetsDraw = (chart) => {
    const { ctx: context, chartArea: area, scales } = chart;
    const taken = [];
    context.save();
    Object.assign(context, { font: `12px ${FONT}`, textBaseline: "middle", lineWidth: 1 });
    const marks = spec.marks.map(([value, text]) => [scales.x.getPixelForValue(value), text]);
    for (const [x] of marks) stroke(context, FAINT, [4, 3], [x, area.top], [x, area.bottom]);
    for (const [x, text] of marks) {
      label(chart, taken, text, x, spec.marksLow ? area.bottom - 10 : area.top + 9, FAINT, false);
    }
    spec.series.forEach((series, index) => {
      if (!chart.isDatasetVisible(index)) return;
      series.points.forEach((point, place) => {
        const { x, y } = chart.getDatasetMeta(index).data[place];
        if (point.high !== undefined && !series.band) {
          const [low, high] = [point.low, point.high].map((end) => scales.y.getPixelForValue(end));
          stroke(context, spec.kind === "curves" ? series.colour : INK, [],
                 [x - 3, low], [x + 3, low], [x, low], [x, high], [x - 3, high], [x + 3, high]);
        }
        if (point.label) label(chart, taken, point.label, x, y - 8, INK, spec.labelsLeft);
      });
    });
    context.restore();
  };
  return { id: "annotations", beforeDatasetsDraw, afterDatasetsDraw };
}

function draw(canvas) {
  const spec = JSON.parse(canvas.dataset.chart);
  const y = axisOptions(spec.y, spec);
  // One width for every y axis lines a strip of residuals up with the curve above it.
  y.afterFit = (scale) => {
    scale.width = Math.max(scale.width, 76);
  };
  const describe = (item) => [item.raw.label, item.dataset.label, item.raw.tip].filter(Boolean).join(": ");
  new Chart(canvas, {
    type: spec.kind === "curves" ? "line" : "bar",
    data: { datasets: spec.series.map((series) => dataset(series, spec)) },
    plugins: [annotations(spec)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, window.devicePixelRatio),
      layout: { padding: { top: 6, right: 24 }, autoPadding: false },
      scales: { x: axisOptions(spec.x, spec), y },
      plugins: {
        legend: {
          display: spec.series.filter((series) => series.name).length > 1,
          align: "start",
          labels: {
            usePointStyle: spec.kind === "curves",
            boxWidth: spec.kind === "curves" ? 8 : 12,
            boxHeight: spec.kind === "curves" ? 8 : 12,
            filter: (item) => item.text !== "",
            sort: (a, b) => a.datasetIndex - b.datasetIndex,
          },
        },
        tooltip: { callbacks: { title: () => "", label: describe } },
      },
    },
  });
}

function connect(slider) {
  const input = slider.querySelector("input");
  const frames = slider.querySelectorAll(":scope > .frame");
  const show = () => {
    frames.forEach((frame, index) => {
      frame.hidden = index !== input.valueAsNumber;
    });
    slider.querySelector("output").textContent = frames[input.valueAsNumber].dataset.label;
  };
  input.addEventListener("input", show);
  // A browser may have put back the place that the slider had before a reload.
  window.addEventListener("pageshow", show);
}

function openFoldsForPrinting() {
  const closed = document.querySelectorAll("details:not([open])");
  const setOpen = (open) => closed.forEach((fold) => (fold.open = open));
  setOpen(true);
  window.addEventListener("afterprint", () => setOpen(false), { once: true });
}

const canvases = document.querySelectorAll("canvas[data-chart]");
if (canvases.length > 0) {
  Object.assign(Chart.defaults.font, { family: FONT, size: 12 });
  Chart.defaults.color = INK;
}
canvases.forEach(draw);
document.querySelectorAll(".slider").forEach(connect);
window.addEventListener("beforeprint", openFoldsForPrinting);
