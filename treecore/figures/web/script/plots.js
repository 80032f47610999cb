// Plotly figures. `traces` is the backdrop: the part of the data that is sent only once.
function draw(plot, figure, traces, ink) {
  const size = { width: plot.clientWidth, height: plot.clientHeight };
  const isDragged = "drag" in plot.dataset;
  if (size.width < 10 || size.height < 10) return;
  const { shapes = [], ...rest } = figure.layout;
  const changes = figure.data.map(({ selectedpoints, ...trace }) => trace);
  const drawn = JSON.stringify([changes, rest, figure.backdrop, size, ink, isDragged]);
  plot.solid = figure.data.map(({ selectedpoints }) => selectedpoints && new Set(selectedpoints));
  // Plotly.react redraws every point. New shapes and new fading alone take a fiftieth as long.
  if (plot.drawn !== drawn) {
    const data = changes.map((trace, at) => ({ ...traces[at], ...trace }));
    const layout = { ...structuredClone(figure.layout), ...size, template: template(ink) };
    if (isDragged) Object.assign(layout, { dragmode: false, hovermode: false });
    Plotly.react(plot, data, layout, PLOT_CONFIG);
    if (!plot.drawn) plot.on("plotly_afterplot", () => fade(plot));
  } else if (plot.shapes !== shapes) Plotly.relayout(plot, { shapes: structuredClone(shapes) });
  Object.assign(plot, { drawn, shapes });
  fade(plot);
}

// Does what a trace's `selectedpoints` asks.
function fade(plot) {
  for (const trace of plot.querySelectorAll(".scatterlayer .trace")) {
    const solid = plot.solid[trace.__data__[0].trace.index];
    for (const point of trace.querySelectorAll(".point")) {
      point.classList.toggle("faded", !!solid && !solid.has(point.__data__.i));
    }
  }
}

const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: "reset", showTips: false };

function template(ink) {
  const faint = "rgba(128,128,128,0.22)";
  const axis = { automargin: true, gridcolor: faint, zeroline: false, title: { standoff: 5 } };
  return {
    layout: {
      font: { ...ink, family: '"Source Sans", Arial, sans-serif' },
      colorway: [ink.color],
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 46, r: 8, t: 4, b: 38 },
      showlegend: false,
      xaxis: axis,
      yaxis: { ...axis, title: { standoff: 12 }, ticklabelstandoff: 3 },
      shapedefaults: { line: { color: ink.color } },
      hoverlabel: { bgcolor: "#30303a", bordercolor: "#30303a", font: { color: "#fff" } },
    },
  };
}

// The data coordinates under the pointer.
function under(plot, event) {
  const box = plot.getBoundingClientRect();
  if (plot.dataset.across) {
    const [left, right] = plot.dataset.across.split(" ").map(Number);
    return { x: left + ((right - left) * (event.clientX - box.left)) / box.width };
  }
  const { xaxis, yaxis } = plot._fullLayout;
  const along = (axis, pixel) => axis.p2c(pixel - axis._offset);
  return { x: along(xaxis, event.clientX - box.left), y: along(yaxis, event.clientY - box.top) };
}
