// The server renders every page. This keeps their live parts up to date, and has the charts drawn.

const RETRY_MS = 3000;
/** A part that is slow to make is asked for less often, so that watching it costs the bot little. */
const REST_FACTOR = 10;

const keyOf = (node) => node.dataset?.key;

/** Makes `node` like `fresh` in place, so that focus, selection and opened details stay as they are. */
function update(node, fresh) {
  if (!(node instanceof Element)) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  if (node.dataset.chart) return;

  const keys = new Set([...fresh.children].map(keyOf));
  for (const child of [...node.children]) if (keyOf(child) && !keys.has(keyOf(child))) child.remove();
  const children = [...fresh.childNodes];
  children.forEach((child, index) => {
    const old = node.childNodes[index];
    if (old?.nodeName === child.nodeName && keyOf(old) === keyOf(child)) update(old, child);
    else node.insertBefore(child, old ?? null);
  });
  while (node.childNodes.length > children.length) node.lastChild.remove();
}

async function drawCharts() {
  if (document.querySelector("[data-chart]")) (await import("./charts.js")).drawCharts();
}

async function refresh(part) {
  const response = await fetch(part.dataset.live, { signal: AbortSignal.timeout(30_000) });
  if (response.status === 401) return location.reload();
  if (!response.ok) throw new Error(`The dashboard answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  update(part, page.getElementById(part.id));
  await drawCharts();
}

const failing = new Set();

/** A tab that is looked at again may hold text that has been erased meanwhile, so that ends the wait. */
function rest(ms) {
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    document.addEventListener("visibilitychange", resolve, { signal: over.signal });
  }).then(() => over.abort());
}

async function keepFresh(part) {
  const every = Number(part.dataset.every);
  for (let restMs = part.hasChildNodes() ? every : 0; ; ) {
    await rest(restMs);
    restMs = every;
    if (document.hidden) continue;
    const started = performance.now();
    try {
      await refresh(part);
      failing.delete(part);
      restMs = Math.max(every, Math.min(60_000, REST_FACTOR * (performance.now() - started)));
    } catch {
      failing.add(part);
      restMs = RETRY_MS;
    }
    document.getElementById("stale").hidden = failing.size === 0;
  }
}

// The login form means that the login is over, also for hidden tabs, which would not find out by asking.
const tabs = new BroadcastChannel(new URL(".", location).href);
if (document.querySelector(".login")) tabs.postMessage("logged out");
else tabs.addEventListener("message", () => location.reload());

// A page that the browser has kept for Back still holds what was typed into it, which its list does not go by.
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector(".filters")?.reset());

for (const part of document.querySelectorAll("[data-live]")) keepFresh(part);
await drawCharts();
