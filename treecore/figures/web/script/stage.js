// Shows pictures that Python built, moves between prepared ones, and reports clicks.
// A picture is {html, figures}. Attributes in its HTML ask for behaviour:
//   data-act     report this action on a click or a change
//   data-submit  report this action when the form is sent, with its fields as `values`
//   data-seen    scroll this into view whenever the value changes
//   data-go      move between the film's pictures: first, back, play, next, last, scrub
//   data-figure  draw the named Plotly figure here (data-drag: dragging reports too)
//   data-across  the x at this element's left and right edges, for its data-act to report
//   data-zoom    let this SVG be dragged and zoomed; the zoom lasts while the value does
//   data-zoom-by, data-save, data-copy   buttons that zoom, save an image, copy the address

const PLAY_MS = 1400;
const SETTLE_MS = 180; // a pause in stepping, after which the server is told where we are
const PATIENCE_MS = 8000; // then an unanswered event no longer holds up the next

export class Stage {
  constructor(root, send) {
    Object.assign(this, { root, send, frames: new Map(), backdrops: new Map(), queue: [] });
    root.classList.add("stage");
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("input", (event) => this.input(event.target));
    root.addEventListener("change", (event) => this.input(event.target, true));
    root.addEventListener("submit", (event) => this.submit(event));
    root.addEventListener("pointerdown", (event) => this.press(event), true);
    root.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.onKey = (event) => this.key(event);
    document.addEventListener("keydown", this.onKey);
    this.sizes = new ResizeObserver(() => this.drawFigures());
    this.sizes.observe(root);
  }

  close() {
    this.pause();
    clearTimeout(this.settling);
    clearTimeout(this.patience);
    document.removeEventListener("keydown", this.onKey);
    this.sizes.disconnect();
    this.root.querySelectorAll("[data-figure]").forEach((plot) => plot.drawn && Plotly.purge(plot));
  }

  update(data) {
    const answered = this.asked && data.answers === this.asked.id ? this.asked : null;
    if (answered) this.asked = null;
    // A refused entry leaves the picture as it was, and its field must go back too.
    if (answered && answered.act !== "seek") this.picture &&= { ...this.picture };
    const isNew = data.scene !== this.scene;
    if (isNew) this.frames.clear();
    for (const [key, traces] of Object.entries(data.backdrops)) this.backdrops.set(key, traces);
    for (const [index, picture] of Object.entries(data.frames)) this.frames.set(+index, picture);
    // A late answer must not pull the film back from where the student has since moved it.
    const hasMoved = this.index !== this.reported && !(answered && answered.act !== "seek");
    if (isNew || !hasMoved) {
      this.index = data.index;
      this.still = data.still;
      this.reported = data.index;
    }
    Object.assign(this, { scene: data.scene, token: data.token, count: data.count });
    Object.assign(this, { ahead: data.ahead, behind: data.behind });
    if (isNew) this.pause();
    this.paint();
    this.flush();
    this.settle();
  }

  // Moving through the film

  go(index) {
    this.index = Math.max(0, Math.min(this.count - 1, index));
    this.still = null;
    this.reported = null;
    this.paint();
    this.settle(this.frames.has(this.index) ? SETTLE_MS : 0);
  }

  settle(delay = SETTLE_MS) {
    clearTimeout(this.settling);
    let lacks = false;
    for (let at = this.index - this.behind; at <= this.index + this.ahead; at++) {
      lacks ||= at >= 0 && at < this.count && !this.frames.has(at);
    }
    lacks &&= !!this.root.querySelector("[data-go]"); // without controls, no other frame is needed
    if (this.asked || (!lacks && this.reported === this.index)) return;
    this.settling = setTimeout(() => this.report({ act: "seek" }), delay);
  }

  control(name) {
    const wasPlaying = this.playing;
    this.pause();
    const target = { first: 0, back: this.index - 1, next: this.index + 1, last: Infinity }[name];
    if (target !== undefined) return this.go(target);
    if (wasPlaying) return;
    const advance = () => {
      if (this.frames.has(this.index)) this.go(this.index + 1);
      if (this.index === this.count - 1) this.pause();
    };
    this.playing = setInterval(advance, PLAY_MS);
    this.root.classList.add("playing");
    if (this.index === this.count - 1) this.go(0);
    else advance();
  }

  pause() {
    clearInterval(this.playing);
    this.playing = null;
    this.root.classList.remove("playing");
  }

  // Talking to Python, one event at a time

  report(action, replacesLast = false) {
    if (!this.send) return;
    if (action.act !== "seek") this.pause();
    if (replacesLast && this.queue.at(-1)?.act === action.act) this.queue.pop();
    this.queue.push({ ...action, token: this.token });
    this.flush();
  }

  flush() {
    if (this.asked || !this.queue.length) return;
    const { token, ...action } = this.queue.shift();
    const id = Math.random();
    this.asked = { id, act: action.act };
    this.reported = this.index;
    for (const at of this.frames.keys()) if (Math.abs(at - this.index) > 60) this.frames.delete(at);
    const holds = { scene: this.scene, frames: [...this.frames.keys()] };
    holds.backdrops = [...this.backdrops.keys()].slice(-12);
    this.send({ id, token, action, index: this.index, isStill: !!this.still, holds });
    clearTimeout(this.patience);
    this.patience = setTimeout(() => ((this.asked = null), this.flush()), PATIENCE_MS);
  }

  // Input

  click(event) {
    const target = event.target.closest("[data-act],[data-go],[data-zoom-by],[data-save],[data-copy]");
    if (!target || this.dragged || target.matches("input,select,[data-figure],[data-across]")) return;
    const { act, go, zoomBy, save, copy } = target.dataset;
    const panel = target.closest(".panel");
    if (go) this.control(go);
    else if (zoomBy) zoom(panel.querySelector("[data-zoom]"), +zoomBy);
    else if (save) saveImage(panel, save, this.picture);
    else if (copy !== undefined) navigator.clipboard?.writeText(location.href);
    else this.report(JSON.parse(act));
  }

  input(field, isCommitted = false) {
    if (field.dataset.go) {
      this.pause();
      this.go(+field.value);
    } else if (field.dataset.act && isCommitted === (field.type !== "range")) {
      const value = field.type === "text" ? field.value : +field.value;
      this.report({ ...JSON.parse(field.dataset.act), value }, field.type === "range");
    }
  }

  submit(event) {
    event.preventDefault();
    const form = event.target;
    this.report({ ...JSON.parse(form.dataset.submit), values: [...new FormData(form).values()] });
  }

  key(event) {
    const { target, key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const isControl = this.root.contains(target) && target.matches("button,summary,[role=button]");
    if (isControl && (key === "Enter" || (key === " " && target.matches(":focus-visible")))) {
      if (target instanceof SVGElement) {
        event.preventDefault();
        this.dragged = false;
        this.click(event);
      }
      if (key === "Enter" || !target.dataset.go) return;
    }
    const name = { ArrowLeft: "back", ArrowRight: "next", " ": "play", Home: "first", End: "last" }[key];
    const isBusy = target.closest("input:not([data-go]),select,textarea,[role=dialog],[role=tab]");
    const isOthers = key === " " && !this.root.contains(target) && target.closest("button");
    if (!name || isBusy || isOthers || !this.root.querySelector("[data-go]")) return;
    event.preventDefault();
    this.control(name);
  }

  press(down) {
    this.dragged = false;
    const svg = down.target.closest("[data-zoom]");
    const plot = down.target.closest(".nsewdrag")?.closest("[data-figure][data-act]") ||
      down.target.closest("[data-across][data-act]");
    if (down.button || !(svg || plot)) return;
    const isDragged = plot && "drag" in plot.dataset;
    const place = (event) => this.report({ ...JSON.parse(plot.dataset.act), ...under(plot, event) }, true);
    let last = down;
    const move = (event) => {
      this.dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 4;
      if (this.dragged && svg) pan(svg, event.clientX - last.clientX, event.clientY - last.clientY);
      if (this.dragged && isDragged) place(event);
      last = event;
    };
    const release = (event) => {
      removeEventListener("pointermove", move);
      if (plot && !this.dragged) place(event);
      setTimeout(() => (this.dragged = false));
    };
    addEventListener("pointermove", move);
    addEventListener("pointerup", release, { once: true });
  }

  wheel(event) {
    const svg = event.target.closest("[data-zoom]");
    if (!svg || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    zoom(svg, Math.exp(-event.deltaY / 300), event);
  }

  // Painting

  paint() {
    const picture = this.still || this.frames.get(this.index);
    if (!picture) return;
    if (picture !== this.picture) {
      const fresh = document.createElement("template");
      fresh.innerHTML = picture.html;
      const isBusy = this.asked || this.queue.length;
      patchChildren(this.root, fresh.content, isBusy);
      this.picture = picture;
    }
    this.drawFigures();
  }

  drawFigures() {
    if (!window.Plotly) return;
    const style = getComputedStyle(this.root);
    const ink = { color: style.color, size: +style.getPropertyValue("--chart-font") };
    for (const plot of this.root.querySelectorAll("[data-figure]")) {
      const figure = this.picture.figures[plot.dataset.figure];
      if (!plot.drawn) this.sizes.observe(plot);
      draw(plot, figure, this.backdrops.get(figure.backdrop) || [], ink);
    }
  }
}
