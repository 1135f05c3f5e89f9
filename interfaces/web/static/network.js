// Zoom and move a network's picture. Names keep their size, so more of them fit as it grows.
"use strict";

const FONT = 13;
const MOST_ZOOM = 40;
const ALWAYS_NAMED = 15;
const LONGEST_NAME = 45;

function makeZoomable(frame) {
  const svg = frame.querySelector("svg");
  const names = svg.querySelector(".names");
  const finder = frame.querySelector("input");
  const [left, top, width, height] = svg.getAttribute("viewBox").split(" ").map(Number);
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `${FONT}px ${svg.getAttribute("font-family")}`;
  const dots = [...svg.querySelectorAll("circle")].map((circle) => {
    const name = circle.parentNode.getAttribute("aria-label");
    const label = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
    const [x, y, r] = ["cx", "cy", "r"].map((part) => Number(circle.getAttribute(part)));
    return { circle, name, label, x, y, r, length: ruler.measureText(label).width };
  });
  dots.sort((a, b) => b.r - a.r);
  const whole = { x: left + width / 2, y: top + height / 2, zoom: 1 };
  let view = whole;
  let chosen = null;

  function draw() {
    const [w, h] = [width / view.zoom, height / view.zoom];
    svg.setAttribute("viewBox", [view.x - w / 2, view.y - h / 2, w, h].join(" "));
    svg.classList.toggle("zoomed", view.zoom > 1);
    const pixel = 1 / svg.getScreenCTM().a;
    const [halfWidth, halfHeight] = [svg.clientWidth, svg.clientHeight].map((side) => (side * pixel) / 2);
    const inside = (box) => Math.abs(box.x - view.x) + box.w <= halfWidth && Math.abs(box.y - view.y) + box.h <= halfHeight;
    const taken = [];
    for (const dot of dots) {
      const radius = dot.r / view.zoom ** 0.8;
      dot.circle.setAttribute("r", radius);
      dot.circle.classList.toggle("chosen", dot === chosen);
      dot.box = { x: dot.x, y: dot.y, w: radius * 0.8, h: radius * 0.8 };
      if (inside(dot.box)) taken.push(dot.box);
    }
    const written = [];
    const isFree = (box, others) => inside(box) && !others.some((b) => Math.abs(box.x - b.x) < box.w + b.w && Math.abs(box.y - b.y) < box.h + b.h);
    names.setAttribute("font-size", FONT * pixel);
    names.setAttribute("stroke-width", 3 * pixel);
    names.replaceChildren();
    for (const dot of new Set([chosen, ...dots])) {
      if (!dot || !inside(dot.box)) continue;
      const size = { w: (dot.length / 2 + 2) * pixel, h: (FONT / 2 + 1) * pixel };
      const [across, up] = [size.w, size.h].map((half) => half + dot.box.w / 0.8);
      const places = [[0, -up], [0, up], [across, 0], [-across, 0]].map(([dx, dy]) => ({ ...size, x: dot.x + dx, y: dot.y + dy }));
      // The names of the largest dots may cover other dots, or the busiest people would have none.
      const place = places.find((box) => isFree(box, taken)) ?? (written.length < ALWAYS_NAMED && places.find((box) => isFree(box, written)));
      if (!place) continue;
      taken.push(place);
      written.push(place);
      const text = names.appendChild(document.createElementNS(svg.namespaceURI, "text"));
      text.setAttribute("x", place.x);
      text.setAttribute("y", place.y + 0.35 * FONT * pixel);
      text.textContent = dot.label;
    }
  }

  function show(x, y, zoom) {
    const clamp = (value, middle, side) => Math.min(Math.max(value, middle - side), middle + side);
    const room = zoom > 1 ? 0.5 : 0;
    view = { x: clamp(x, whole.x, width * room), y: clamp(y, whole.y, height * room), zoom };
    draw();
  }

  // The point under the pointer stays where it is.
  function zoomBy(factor, event) {
    const zoom = Math.min(Math.max(view.zoom * factor, 1), MOST_ZOOM);
    const at = event ? new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()) : view;
    const kept = view.zoom / zoom;
    show(at.x + (view.x - at.x) * kept, at.y + (view.y - at.y) * kept, zoom);
  }

  function moveBy(dx, dy) {
    const scale = svg.getScreenCTM().a;
    show(view.x + dx / scale, view.y + dy / scale, view.zoom);
  }

  for (const button of frame.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => zoomBy(Number(button.dataset.zoom)));
  }
  svg.addEventListener("dblclick", (event) => zoomBy(2, event));
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY / 300), event);
  }, { passive: false });
  svg.tabIndex = 0;
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] }[event.key];
    if (!step || view.zoom === 1) return;
    event.preventDefault();
    moveBy(...step);
  });
  let last = null;
  let dragged = 0;
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", (event) => ([last, dragged] = [event, 0]));
  svg.addEventListener("pointermove", (event) => {
    if (!last || event.buttons !== 1) return;
    const step = [last.clientX - event.clientX, last.clientY - event.clientY];
    dragged += Math.hypot(...step);
    last = event;
    moveBy(...step);
  });
  // A drag that ends on a dot must not open its page.
  svg.addEventListener("click", (event) => dragged > 5 && event.preventDefault());
  finder.list.append(...dots.map((dot) => new Option(dot.name)));
  finder.addEventListener("input", () => {
    const typed = finder.value.trim().toLowerCase();
    chosen = typed ? dots.find((dot) => dot.name.toLowerCase().includes(typed)) : null;
    if (chosen) show(chosen.x, chosen.y, Math.max(view.zoom, Math.sqrt(dots.length) / 5, 1));
    else draw();
  });
  frame.querySelector(".row").hidden = false;
  new ResizeObserver(draw).observe(svg);
}

document.querySelectorAll(".zoomable").forEach(makeZoomable);
