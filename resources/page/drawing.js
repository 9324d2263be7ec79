// Paints the strokes that Python recorded. linviz/export/page/drawings.py says how they are written.

const $ = (id) => document.getElementById(id);
const packed = Uint8Array.from(atob($("contents").textContent), (letter) => letter.charCodeAt(0));
const contents = await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).json();
await Promise.allSettled([...document.fonts].map((font) => font.load()));

const FONTS = { text: '400 #px "linviz text"', bold: '600 #px "linviz text"', maths: '#px "linviz maths"' };
const scratch = document.createElement("canvas");
let colours = {};

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const colour = (role) => (colours[role] ??= getComputedStyle(document.body).getPropertyValue(`--${role}`).trim());
const numbers = (list) => (Array.isArray(list) ? list : contents.arrays[list]);

function bitmap({ across, down, runs, palette }) {
  const bytes = contents.styles[palette].colours.flatMap(([role, opacity]) => [
    ...colour(role).match(/\w\w/g).map((digits) => parseInt(digits, 16)),
    2.55 * opacity,
  ]);
  const inks = new Uint32Array(Uint8ClampedArray.from(bytes).buffer);
  const image = new ImageData(across, down);
  const pixels = new Uint32Array(image.data.buffer);
  const [indexes, lengths] = runs.map(numbers);
  lengths.reduce((start, length, run) => (pixels.fill(inks[indexes[run]], start, start + length), start + length), 0);
  Object.assign(scratch, { width: across, height: down }).getContext("2d").putImageData(image, 0, 0);
  return scratch;
}

// Each kind of stroke. `ink` fills and outlines a path in the stroke's style.
const KINDS = {
  clip(pen, style, ink, [left, right], [top, bottom]) {
    pen.restore();
    pen.save();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
  },
  box(pen, style, ink, [left, right], [top, bottom]) {
    pen.roundRect(left, top, right - left, bottom - top, style.radius);
    ink();
  },
  circle(pen, style, ink, [x], [y], [radius]) {
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    ink();
  },
  path(pen, style, ink, xs, ys) {
    xs.forEach((x, i) => (i && !style.breaks?.includes(i) ? pen.lineTo(x, ys[i]) : pen.moveTo(x, ys[i])));
    ink();
  },
  segments(pen, style, ink, xs, ys, endXs, endYs) {
    xs.forEach((x, i) => {
      pen.beginPath();
      pen.moveTo(x, ys[i]);
      pen.lineTo(endXs[i], endYs[i]);
      ink();
    });
  },
  markers(pen, style, ink, xs, ys) {
    style.outline ??= new Path2D(style.shape);
    xs.forEach((x, i) => {
      pen.translate(x, ys[i]);
      ink(style.outline);
      pen.translate(-x, -ys[i]);
    });
  },
  text(pen, style, ink, [x], [y]) {
    pen.save();
    pen.transform(...(style.matrix ?? [1, 0, 0, 1]), x, y);
    pen.font = `${FONTS[style.face].replace("#", style.size)}, system-ui, sans-serif`;
    pen.fillText(style.text, 0, 0);
    pen.restore();
  },
  picture(pen, style, ink, [left, right], [top, bottom]) {
    pen.imageSmoothingEnabled = style.smooth;
    pen.drawImage(bitmap(style), left, top, right - left, bottom - top);
  },
};

// The strokes of a drawing, each named by its style, its length, and how many such came before it.
// A label is several strokes, which must not slide apart. So theirs are named by all the labels too.
function strokesOf(drawing) {
  const all = contents.drawings[drawing].map((id) => contents.strokes[id]);
  const firstMark = all.findIndex(([style]) => contents.styles[style].kind === "clip");
  const isLabel = ([style], index) => {
    const { kind, radius } = contents.styles[style];
    return kind === "text" || radius > 0 || (index < firstMark && ["markers", "path"].includes(kind));
  };
  const [around, inside] = [0, 1].map((side) =>
    all.filter((stroke, index) => isLabel(stroke, index) && Number(index > firstMark) === side).map(([style]) => style).join(),
  );
  const [strokes, counts] = [new Map(), {}];
  all.forEach((stroke, index) => {
    const [style, fill, outline, ...lists] = stroke;
    const name = `${style} ${numbers(lists[0]).length} ${isLabel(stroke, index) && (index > firstMark ? inside : around)}`;
    counts[name] = (counts[name] ?? 0) + 1;
    strokes.set(`${name} ${counts[name]}`, { style: contents.styles[style], values: [[fill, outline], ...lists.map(numbers)] });
  });
  return strokes;
}

// Paints a drawing, slid a `share` of the way to the strokes of the same names in `other`. Returns the pen.
function paint(canvas, [width, height], scale, drawing, other = drawing, share = 0) {
  const density = scale * Math.max(2, devicePixelRatio);
  const size = { width: Math.round(width * density), height: Math.round(height * density) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  Object.assign(canvas.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  const pen = canvas.getContext("2d");
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  Object.assign(pen, { lineJoin: "round", textRendering: "geometricPrecision" });
  pen.save();
  const partners = strokesOf(other);
  for (const [name, { style, values }] of strokesOf(drawing)) {
    let goals = partners.get(name)?.values ?? values;
    const agreement = (k) => (values[k][1] - values[k][0]) * (goals[k][1] - goals[k][0]);
    // Which end of an endless line is which means nothing, so it turns the short way.
    if (style.endless && agreement(1) + agreement(2) < 0) goals = goals.map((list, k) => (k ? list.toReversed() : list));
    const [[inside, outline], ...lists] = values.map((list, k) => list.map((v, i) => v + share * (goals[k][i] - v)));
    const tinted = (role, opacity) => colour(role) + Math.round(2.55 * opacity).toString(16).padStart(2, "0");
    if (style.fill) pen.fillStyle = tinted(style.fill, inside);
    if (style.stroke) {
      Object.assign(pen, { strokeStyle: tinted(style.stroke, outline), lineWidth: style.width });
      pen.lineCap = style.round ? "round" : "butt";
      pen.setLineDash(style.dashes ?? []);
    }
    const ink = (...path) => {
      if (style.fill) pen.fill(...path, "evenodd");
      if (style.stroke) pen.stroke(...path);
    };
    pen.beginPath();
    KINDS[style.kind](pen, style, ink, ...lists.map((list) => list.map((value) => value / contents.unit)));
  }
  pen.restore();
  return pen;
}

// A formula or a small plot, which a screen reader is told of in words.
function picture({ drawing, width, height, descent = 0, text }, scale = 1) {
  const canvas = element("canvas", { repaint: () => paint(canvas, [width, height], scale, drawing) });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", text);
  canvas.style.verticalAlign = `${-descent * scale}px`;
  canvas.repaint();
  return canvas;
}

function repaintPictures() {
  colours = {};
  for (const canvas of document.querySelectorAll("canvas")) canvas.repaint?.();
}
