// Joins a Stage to Streamlit.
import { Stage } from "./stage.js";

function load(kind, attribute, name, more) {
  return new Promise((onload, onerror) => {
    const address = { [attribute]: new URL(name, import.meta.url).href };
    document.head.append(Object.assign(document.createElement(kind), address, more, { onload, onerror }));
  });
}

// Streamlit adds an entry to the history for every change of address. Back should undo a change to
// the work, so an entry that has no workspace yet, or differs only in its step, is overwritten.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const [now, next] = [new URL(location.href), new URL(address, location.href)];
  const isSameWork = [null, next.searchParams.get("w")].includes(now.searchParams.get("w"));
  if (now.pathname === next.pathname && isSameWork) history.replaceState(state, title, address);
  else pushState(state, title, address);
};

// On reconnecting, Streamlit waits for a click, which a server that has restarted cannot place.
// Following the address again, as after Back, puts the work back first.
const app = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => {
  if (app.dataset.testConnectionState === "CONNECTED") dispatchEvent(new PopStateEvent("popstate"));
}).observe(app, { attributeFilter: ["data-test-connection-state"] });

// Text, the tree and the keys need not wait for Plotly, which is large.
await load("link", "href", "stage.css", { rel: "stylesheet" });
const plotly = load("script", "src", "plotly.min.js");

const stages = new WeakMap();

export function mount({ parentElement, data, setTriggerValue }) {
  if (!stages.has(parentElement)) {
    stages.set(parentElement, new Stage(parentElement.appendChild(document.createElement("div"))));
  }
  const stage = stages.get(parentElement);
  stage.send = (event) => setTriggerValue("event", event);
  stage.update(JSON.parse(data.json));
  if (!window.Plotly) plotly.then(() => stage.drawFigures());
}

export function unmount({ parentElement }) {
  stages.get(parentElement)?.close();
  stages.get(parentElement)?.root.remove();
  stages.delete(parentElement);
}
