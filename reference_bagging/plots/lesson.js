// Shows states that the package worked out. It computes no gain, tree, vote or error.
"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;

// Of the elements with a data attribute of this name, show those that have this value.
function reveal(name, value) {
  for (const part of all(`[data-${name}]`)) {
    part.style.display = part.dataset[name] === value ? "" : "none";
  }
}

// Step 1. The line follows the pointer, and settles on the slider's midpoint when it is let go.
const threshold = byId("threshold");
const plot = document.querySelector("#points svg");
const [first, second] = all("[data-eight]").map((point) => point.cx.baseVal.value);

function showThreshold(x = threshold.valueAsNumber) {
  reveal("threshold", threshold.value);
  const shift = (x - threshold.min) * (second - first);
  for (const part of all(".handle")) part.setAttribute("transform", `translate(${shift} 0)`);
}

function drag(event) {
  if (!plot.hasPointerCapture(event.pointerId)) return;
  const pointer = new DOMPoint(event.clientX, event.clientY);
  const pixel = pointer.matrixTransform(plot.getScreenCTM().inverse()).x;
  const x = Math.min(Math.max(1 + (pixel - first) / (second - first), 1), 7.95);
  threshold.value = Math.floor(x) + 0.5;
  showThreshold(x);
}

plot.addEventListener("pointerdown", (event) => {
  plot.setPointerCapture(event.pointerId);
  drag(event);
});
plot.addEventListener("pointermove", drag);
for (const end of ["pointerup", "pointercancel"]) plot.addEventListener(end, () => showThreshold());
threshold.addEventListener("input", () => showThreshold());

// Step 6.
const { styles, states } = JSON.parse(byId("states").textContent);
const [trees, alone] = [byId("trees"), byId("alone")];
const colours = new Map(all("[data-point]").map((point) => [point, point.getAttribute("fill")]));

function showVote() {
  const points = chosen("points");
  const state = states[points][trees.value - 1];
  const { map, facts } = alone.checked ? state.alone : state.together;
  all(".cell").forEach((cell, place) => {
    const [fill, opacity] = styles[map.charCodeAt(place) - "A".charCodeAt(0)];
    cell.setAttribute("fill", fill);
    cell.setAttribute("fill-opacity", opacity);
  });
  reveal("point", points);
  reveal("count", points);
  all(`[data-point=${points}]`).forEach((point, row) => {
    const hollow = alone.checked && !state.bag[row];
    point.setAttribute("fill", hollow ? "white" : colours.get(point));
    point.setAttribute("stroke", hollow ? colours.get(point) : "white");
  });
  all(`[data-count=${points}]`).forEach((label, row) => {
    label.textContent = alone.checked && state.bag[row] > 1 ? `×${state.bag[row]}` : "";
  });
  byId("vote-facts").innerHTML = facts;
  byId("questions").innerHTML = state.tree;
  byId("one-tree").hidden = !alone.checked;
  byId("add").disabled = trees.value === trees.max;
  byId("reset").disabled = trees.value === trees.min;
}

byId("controls").addEventListener("input", showVote);
byId("add").addEventListener("click", () => { trees.stepUp(); showVote(); });
byId("reset").addEventListener("click", () => { trees.value = 1; showVote(); });

// Step 8.
const showDraws = () => reveal("m", chosen("m"));
byId("draws").addEventListener("input", showDraws);

// A browser may restore the controls when the reader comes back to the page.
window.addEventListener("pageshow", () => { showThreshold(); showVote(); showDraws(); });
