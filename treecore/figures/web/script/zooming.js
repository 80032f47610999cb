// Moving about in an SVG drawing.
function pan(svg, right, down) {
  const { a: scale } = svg.getScreenCTM();
  const { x, y, width, height } = svg.viewBox.baseVal;
  svg.setAttribute("viewBox", [x - right / scale, y - down / scale, width, height].join(" "));
}

// A factor of 0 fits the drawing to its panel again.
function zoom(svg, factor, event) {
  if (!factor) return svg.setAttribute("viewBox", fitted(svg));
  const { x, y, width, height } = svg.viewBox.baseVal;
  const about = event
    ? new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse())
    : { x: x + width / 2, y: y + height / 2 };
  const corner = [about.x - (about.x - x) / factor, about.y - (about.y - y) / factor];
  svg.setAttribute("viewBox", [...corner, width / factor, height / factor].join(" "));
}

const fitted = (svg) => svg.dataset.zoom.split(" ").slice(0, 4).join(" ");
