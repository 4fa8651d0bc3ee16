// Shows one of the states that the package worked out. It computes no tree, vote or error.
"use strict";
const { styles, states } = JSON.parse(document.getElementById("states").textContent);
const [slider, alone, draws] = ["trees", "alone", "draws"].map((id) => document.getElementById(id));
const all = (selector) => [...document.querySelectorAll(selector)];
const colours = new Map(all("[data-point]").map((point) => [point, point.getAttribute("fill")]));

function show() {
  const points = document.querySelector("[name=points]:checked").value;
  const state = states[`${points} ${draws.checked ? 1 : 2}`][slider.value - 1];
  const map = alone.checked ? state.alone : state.vote;
  all(".cell").forEach((cell, place) => {
    const [fill, opacity] = styles[map.charCodeAt(place) - "A".charCodeAt(0)];
    cell.setAttribute("fill", fill);
    cell.setAttribute("fill-opacity", opacity);
  });
  for (const mark of all("[data-point], [data-count]")) {
    mark.style.display = (mark.dataset.point || mark.dataset.count) === points ? "" : "none";
  }
  all(`[data-point=${points}]`).forEach((point, row) => {
    const hollow = alone.checked && !state.bag[row];
    point.setAttribute("fill", hollow ? "white" : colours.get(point));
    point.setAttribute("stroke", hollow ? colours.get(point) : "white");
  });
  all(`[data-count=${points}]`).forEach((label, row) => {
    label.textContent = alone.checked && state.bag[row] > 1 ? `×${state.bag[row]}` : "";
  });
  const texts = { ...state, count: slider.value };
  for (const id of ["count", "training", "oob-error", "covered", "tree"]) {
    document.getElementById(id).textContent = texts[id];
  }
  document.getElementById("one-tree").hidden = !alone.checked;
}

document.getElementById("controls").addEventListener("input", show);
document.getElementById("add").addEventListener("click", () => { slider.stepUp(); show(); });
document.getElementById("reset").addEventListener("click", () => { slider.value = 1; show(); });
window.addEventListener("pageshow", show);
show();
