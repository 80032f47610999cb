// Changing the page in place keeps focus, scrolling, zoom and a slider that is being dragged.
function patchChildren(old, fresh, isBusy) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, at) => {
    const present = old.childNodes[at];
    if (!present) old.append(node);
    else if (present.nodeName === node.nodeName && present.dataset?.figure === node.dataset?.figure) {
      patch(present, node, isBusy);
    } else discard(present, node);
  });
  while (old.childNodes.length > wanted.length) discard(old.lastChild);
}

function discard(node, ...replacements) {
  const plots = node.querySelectorAll ? [node, ...node.querySelectorAll("[data-figure]")] : [];
  for (const plot of plots) if (plot.drawn) Plotly.purge(plot);
  node.replaceWith(...replacements);
}

function patch(old, fresh, isBusy) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // What is typed in a form stays until the form asks something else.
  const isDraft = old.form && old.name === fresh.name && old.defaultValue === fresh.defaultValue;
  if (fresh.dataset.seen && fresh.dataset.seen !== old.dataset.seen) {
    requestAnimationFrame(() => old.scrollIntoView({ block: "nearest" }));
  }
  const kept = new Set(["open"]);
  if (old.dataset.zoom && old.dataset.zoom === fresh.dataset.zoom) kept.add("viewBox");
  if (old.dataset.figure) kept.add("class");
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !kept.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !kept.has(name)) old.setAttribute(name, value);
  }
  const value = fresh.value;
  if (!old.dataset.figure) patchChildren(old, fresh, isBusy);
  const isInUse = old === document.activeElement && !old.dataset.go && (isBusy || old.matches(":active"));
  if (old.matches("input,select") && !isInUse && !isDraft) old.value = value;
}
