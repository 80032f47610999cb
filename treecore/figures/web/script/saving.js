// Saves the panel's drawing as dark ink on white, whatever the theme. `name` ends in svg or png.
async function saveImage(panel, name, picture) {
  const plot = panel.querySelector("[data-figure]");
  let source;
  if (plot) {
    const { data: changes, layout, forExport } = picture.figures[plot.dataset.figure];
    const look = { template: template({ color: "#222", size: 13 }), paper_bgcolor: "#fff" };
    const data = plot.data.map((trace, at) => ({ ...trace, ...changes[at] }));
    const figure = { data, layout: { ...structuredClone(layout), ...forExport, ...look } };
    source = await Plotly.toImage(figure, { format: "svg", width: 900, height: 600 });
  } else {
    const svg = panel.querySelector("[data-zoom]").cloneNode(true);
    svg.setAttribute("viewBox", fitted(svg));
    svg.style.cssText = "background:#fff;color:#222";
    source = "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(svg));
  }
  if (name.endsWith(".png")) {
    const image = Object.assign(new Image(), { src: source });
    await image.decode();
    const scale = Math.min(2, 16000 / image.width, 16000 / image.height);
    const size = { width: image.width * scale, height: image.height * scale };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    source = URL.createObjectURL(await new Promise((done) => canvas.toBlob(done)));
  }
  Object.assign(document.createElement("a"), { href: source, download: name }).click();
}
