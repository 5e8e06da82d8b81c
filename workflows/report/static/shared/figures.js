// Figures: drawn when they come into view, redrawn to fit, and saved with a title and a source.

import { byId } from "shared/dom.js";
import { clip } from "shared/format.js";
import { plain } from "shared/marks.js";

const SAVED_WIDTH = 900;
const SAVED_HEADING = 64;
const LEGEND_ROW = 20;
const MARGIN = { l: 12, r: 14, t: 34, b: 48 };
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const AXIS = {
  automargin: true,
  fixedrange: true,
  gridcolor: "#eceef1",
  zerolinecolor: "#c3c9d0",
  tickfont: { color: "#59636e" },
};

const figures = new Map(); // by the element that holds the plot
const near = new Set();

function styled(layout, traces) {
  // Tiny markers need larger keys, which would make a line's key clumsy.
  const itemsizing = traces.some((each) => each.mode === "lines+markers") ? "trace" : "constant";
  const axis = (name) => [name, { ...AXIS, ...layout[name] }];
  const axes = ["xaxis", "yaxis", ...(layout.xaxis2 ? ["xaxis2"] : [])];
  return {
    font: { family: "Helvetica Neue, Helvetica, Arial, sans-serif", size: 12, color: "#1c2128" },
    margin: MARGIN,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      traceorder: "normal",
      tracegroupgap: 0,
      maxheight: 1,
      itemsizing,
    },
    hoverlabel: {
      bgcolor: "white",
      bordercolor: "#c3c9d0",
      font: { color: "#1c2128" },
      align: "left",
    },
    hovermode: "closest",
    dragmode: false,
    ...layout,
    ...Object.fromEntries(axes.map(axis)),
  };
}

/** Room for a legend's rows after the first, which Plotly would take from the plot. */
function legendRoom({ traces, layout }, width) {
  const names = traces
    .filter((each) => each.showlegend !== false && each.name)
    .map(({ name }) => name.length);
  if (layout.showlegend === false || !names.length) return 0;
  const perRow = Math.max(1, Math.floor((0.8 * width) / (45 + 6.5 * Math.max(...names))));
  return LEGEND_ROW * (Math.ceil(names.length / perRow) - 1);
}

async function draw(plot) {
  const figure = figures.get(plot);
  const width = plot.clientWidth;
  if (!width || figure.drawnAt === width) return;
  figure.drawnAt = width;
  const { traces, layout } = figure.build(width);
  const height = figure.height + legendRoom({ traces, layout }, width);
  plot.style.height = `${height}px`;
  await Plotly.react(plot, traces, styled({ ...layout, width, height }, traces), CONFIG);
  plot.removeAllListeners("plotly_click");
  plot.on(
    "plotly_click",
    ({ points: [point] }) => point.customdata != null && figure.pick?.(point.customdata),
  );
}

function save(plot, format) {
  const figure = figures.get(plot);
  const { traces, layout } = figure.build(SAVED_WIDTH);
  const top = SAVED_HEADING + legendRoom({ traces, layout }, SAVED_WIDTH);
  const height = figure.height + top;
  const title = {
    text: `<b>${plain(clip(figure.title, 110))}</b>`,
    subtitle: { text: plain(document.body.dataset.credit), font: { size: 11, color: "#59636e" } },
    font: { size: 15 },
    x: 0.02,
    y: 1 - 20 / height,
    yanchor: "top",
  };
  const margin = { ...MARGIN, ...layout.margin };
  margin.t += top;
  return Plotly.downloadImage(
    { data: traces, layout: styled({ ...layout, title, margin }, traces) },
    {
      format,
      filename: plot.parentElement.id,
      width: SAVED_WIDTH,
      height,
      scale: format === "png" ? 2 : 1,
    },
  );
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries)
      near[isIntersecting ? "add" : "delete"](target);
    near.forEach(draw);
  },
  { rootMargin: "200px" },
);
new ResizeObserver(() => near.forEach(draw)).observe(document.body);
addEventListener("beforeprint", () => figures.forEach((_, plot) => draw(plot)));

/**
 * Put a figure in the element `id`, if the page has it; with no figure, hide the element.
 * `build(width)` gives Plotly's traces and layout, and `pick` hears a clicked point's customdata.
 */
export function showFigure(id, figure) {
  const frame = byId(id);
  if (!frame) return;
  frame.hidden = !figure;
  if (!figure) return;
  const plot = frame.querySelector(".plot");
  frame.querySelector("h3").textContent = figure.title;
  plot.style.height = `${figure.height}px`;
  for (const button of frame.querySelectorAll(".save button")) {
    button.onclick = () => save(plot, button.dataset.format);
  }
  figures.set(plot, figure);
  watcher.observe(plot);
  if (near.has(plot)) draw(plot);
}
