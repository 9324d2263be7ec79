// Takes the student's answers. As practice they are checked against what Python judged; as homework they are saved.

const { questions, homework } = contents;
const STORE = `linviz ${contents.lesson} ${contents.notation} ${homework ? "homework" : "practice"}`;
const fresh = () => ({ typed: [], checked: [], name: "", sitting: crypto.getRandomValues(new Uint32Array(2)).join("") });
let work = fresh();

// A private window or a sandboxed frame has no storage, and the answers then last as long as the page.
function store(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}
store((storage) => Object.assign(work, JSON.parse(storage.getItem(STORE))));
const keep = () => store((storage) => storage.setItem(STORE, JSON.stringify(work)));

// The same as read_numbers in linviz/document/questions/answers.py. A test holds the two together.
function readNumbers(typed, count, thousands) {
  const decimal = String.raw`([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)`;
  const number = (part) => {
    const [, above, below = "1"] = part.match(`^${decimal}(?:/${decimal})?$`) ?? [];
    return above?.replace(",", ".") / below.replace(",", ".");
  };
  let text = typed.replace(/[−–—‐‑﹣]/g, "-").replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replaceAll("⁄", "/");
  text = text.toLowerCase().split("=").at(-1).replace(/[()[\]{}<>⟨⟩]|\^?[tᵀ]\s*$/g, " ").trim().replace(/\.+$/, "");
  text = text.replace(/([+-])\s+/g, "$1").replace(/\s*\/\s*/g, "/");
  if (thousands && /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)) text = text.replaceAll(",", "");
  const readings = [/\s*;\s*/, /\s*,\s+|\s+/, /\s*,\s*|\s+/].map((separator) => text.split(separator).map(number));
  return readings.find((values) => values.length === count && values.every(Number.isFinite));
}

// The answer to a question as a letter or numbers, or undefined if it cannot be read.
function reading(k) {
  const { form, count, key } = questions[k];
  const typed = (work.typed[k] ?? "").replace(/point/i, "");
  if (form === "choice") return typed || undefined;
  return readNumbers(typed, count, count === 1 && (!key || Math.abs(key.values[0]) >= 1000));
}

const askingIndex = (k) => scenes().findIndex((each) => each.question === k);

// Two places on a line or an axis, in the pixels of a scene's drawing.
function inPixels({ maps, pivot, stretch }, values) {
  const [area, box] = maps[player.layout];
  const units = pivot ? [...pivot, ...pivot.map((at, i) => at + stretch[i] * values[i])] : values;
  return units.map((value, i) => carried(value, box, area, i % 2));
}

// From one rectangle to another, along x or y.
const carried = (value, from, to, side) =>
  to[2 * side] + ((value - from[2 * side]) * (to[2 * side + 1] - to[2 * side])) / (from[2 * side + 1] - from[2 * side]);

// Python's verdict on the answer, or on the nearest line to it: [answer, text, right].
function verdictOn(k, answer = reading(k)) {
  const { key, verdicts } = questions[k];
  if (!answer) return undefined;
  if (key) {
    const near = (sign) => answer.every((v, i) => Math.abs(sign * v - key.values[i]) <= key.tolerance * (1 + 1e-9));
    const right = near(1) || (key.either_sign && near(-1));
    return [answer, right ? key.right : key.wrong, right];
  }
  const { sketch } = scenes()[askingIndex(k)];
  if (!sketch) return verdicts.find(([candidate]) => String(candidate) === String(answer));
  const ends = inPixels(sketch, answer);
  const distance = ([x, y, endX, endY]) => {
    const off = (i) => ((ends[i] - x) * (endY - y) - (ends[i + 1] - y) * (endX - x)) ** 2;
    return (off(0) + off(2)) / ((endX - x) ** 2 + (endY - y) ** 2);
  };
  return verdicts[least(verdicts.map(([candidate]) => distance(inPixels(sketch, candidate))))];
}

const isOpen = () => scene().asking && !work.checked[scene().question];
const tone = (right) => (right === undefined ? "" : right ? "right" : "wrong");
const button = (text, className, onclick) => element("button", { className, onclick }, text);
const complain = (text) => ($("exercise").querySelector("[role=alert]").textContent = text);

function alertLine() {
  const line = element("p");
  line.setAttribute("role", "alert");
  return line;
}

function field(label, value, oninput, onenter) {
  const input = element("input", { type: "text", value, maxLength: 400, autocomplete: "off", spellcheck: false });
  input.oninput = () => oninput(input.value);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && onenter());
  return element("label", {}, label, input);
}

function setAnswer(typed) {
  work.typed[scene().question] = typed;
  keep();
  draw();
}

// Settles the answer, if it can be read. A line becomes the one that was judged.
function check(k) {
  const verdict = !homework && verdictOn(k);
  if (!verdict) return;
  if (scenes()[askingIndex(k)].sketch) work.typed[k] = verdict[0].join(", ");
  work.checked[k] = true;
  keep();
}

function submit() {
  const k = scene().question;
  const { form, count, how } = questions[k];
  const hint = count > 1 ? `Type ${count} numbers, with commas between them.` : "Type a number, such as 3, −0.5 or 1/4.";
  if (!(homework ? reading(k) : verdictOn(k))) return complain(["number", "vector"].includes(form) ? hint : `${how}.`);
  check(k);
  document.activeElement.blur();
  playOn();
}

function choiceButtons(k) {
  const choose = (letter) => {
    setAnswer(letter);
    showQuestion(k);
    $("exercise").querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  };
  return questions[k].choices.map(([letter, text]) => {
    const right = isOpen() ? undefined : verdictOn(k, letter)[2];
    const chosen = letter === work.typed[k];
    const made = button(element("b", {}, letter), `option ${tone(right)}`, () => choose(letter));
    made.append(element("span", {}, ...rich(text)));
    made.setAttribute("aria-pressed", Boolean(chosen || right));
    return Object.assign(made, { disabled: !isOpen() });
  });
}

function showQuestion(k) {
  const { form, how, table } = questions[k];
  if (!scene().asking) check(k);
  const [, text = questions[k].answer, right] = (work.checked[k] && verdictOn(k)) || [];
  const typed = work.typed[k] ?? "";
  const said = questions[k].key && right === false ? ` You said ${typed}.` : "";
  if (!isOpen()) Object.assign($("verdict"), { textContent: text + said, className: tone(right) });
  const send = isOpen() ? [button(homework ? "Done" : "Check", "primary", submit)] : [];
  const parts = form === "choice" ? [...choiceButtons(k), ...send] : [];
  if (form !== "choice" && isOpen()) parts.push(element("div", { className: "row" }, field(how, typed, setAnswer, submit), ...send));
  $("exercise").replaceChildren(...parts, ...(isOpen() ? [alertLine()] : []));
  const row = (cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  if (scene().asking) $("table").append(...(table ?? []).map(row));
}

function save() {
  const name = work.name.trim();
  if (!name) return complain("Type your name first.");
  const { lesson, title, notation } = contents;
  const answers = questions.map((question, k) => work.typed[k] ?? "");
  const file = { linviz: "answers", lesson, title, notation, name, sitting: work.sitting, saved: new Date(), answers };
  const download = `${`${name} - ${title}`.replace(/[^\p{L}\p{M}\p{N} -]/gu, "").slice(0, 60).trim()}.json`;
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  element("a", { href, download }).click();
  complain("");
  const framed = window === window.top ? "" : " If no file came, open this page in a tab of its own.";
  $("spoken").textContent = `Hand in “${download}”, from your downloads.${framed}`;
  $("saved").textContent = $("spoken").textContent;
  $("saved").scrollIntoView({ block: "nearest" });
}

function showSummary() {
  const rights = questions.map((question, k) => (work.checked[k] ? verdictOn(k)?.[2] : undefined));
  const rows = questions.map(({ prompt, form }, k) => {
    const given = ["line", "axis"].includes(form) ? "drawn" : work.typed[k];
    const unread = work.typed[k]?.trim() && homework ? "cannot be read" : "no answer";
    const said = homework ? reading(k) && given : tone(rights[k]);
    const row = button(element("b", {}, k + 1), `option ${tone(rights[k])}`, () => visit(askingIndex(k)));
    row.append(element("span", {}, ...rich(prompt)), element("small", {}, said || unread));
    return row;
  });
  const count = questions.filter((question, k) => (homework ? reading(k) : rights[k])).length;
  const score = element("p", { className: "score" }, `${count} of ${questions.length} ${homework ? "answered" : "right"}`);
  const rename = (name) => keep(Object.assign(work, { name }));
  const handIn = homework ? [field("Your name", work.name, rename, save), button("Save my answers", "primary", save)] : [];
  const clear = button(homework ? "Clear my answers" : "Start again", "link", () => {
    if (homework && !clear.warned) return Object.assign(clear, { warned: true, textContent: "Press again to clear them" });
    work = fresh();
    keep();
    visit(0);
  });
  $("exercise").replaceChildren(score, ...rows, ...handIn, alertLine(), element("p", { id: "saved", className: "right" }), clear);
}

// A press on the plot picks a point, and a drag draws a line or turns the axis.
function sketchFrom(press) {
  const { sketch, rows } = scene();
  if (!isOpen() || player.motion || !(sketch || rows)) return;
  const enter = (typed) => setAnswer(($("exercise").querySelector("input").value = typed));
  const row = nearestPoint(onPlot(press), 30);
  if (rows) return row < 0 || enter(String(rows[row]));
  const [area, box] = sketch.maps[player.layout];
  const units = (event) => onPlot(event).map((pixel, side) => carried(pixel, area, box, side));
  const start = units(press);
  const drag = (event) => {
    $("tip").hidden = true;
    if (!sketch.pivot && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < 8) return;
    const values = sketch.pivot ? units(event).map((at, i) => at - sketch.pivot[i]) : [...start, ...units(event)];
    enter(values.map((value) => Number(value.toFixed(sketch.decimals))).join(", "));
  };
  $("plot").setPointerCapture(press.pointerId);
  $("plot").addEventListener("pointermove", drag);
  $("plot").onlostpointercapture = () => $("plot").removeEventListener("pointermove", drag);
  drag(press);
}

function paintAnswer(pen) {
  const { sketch, rows, places, question: k } = scene();
  const given = (sketch || rows) && reading(k);
  if (!given || (sketch && player.share < 1)) return;
  pen.save();
  Object.assign(pen, { strokeStyle: colour("guess"), lineWidth: 3 }).beginPath();
  if (rows) {
    const [x, y] = places[player.layout].map((list) => numbers(list)[rows.indexOf(given[0])] / contents.unit);
    pen.arc(x, y, 18, 0, 2 * Math.PI);
  } else {
    const [left, right, bottom, top] = sketch.maps[player.layout][0];
    const [x, y, endX, endY] = inPixels(sketch, given);
    const far = 2000 / Math.hypot(endX - x, endY - y);
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    pen.beginPath();
    pen.setLineDash([12, 9]);
    for (const way of [-far, far]) pen.lineTo(x + way * (endX - x), y + way * (endY - y));
  }
  pen.stroke();
  pen.restore();
}

contents.words.push({ headline: [homework ? "Hand in your answers" : "Your score"] });
const summary = { at: 1, plots: [], words: contents.words.length - 1 };
scenes().push({ last: true, pause: true, position: homework ? "Hand in" : "Score", frames: [summary] });
player.overlays.push(paintAnswer);
player.listeners.push(({ question, last, sketch }) => {
  Object.assign($("verdict"), { className: "" });
  for (const id of ["verdict", "exercise", "table"]) $(id).replaceChildren();
  if (question !== undefined) showQuestion(question);
  if (last) showSummary();
  $("plot").classList.toggle("sketching", Boolean(sketch && isOpen()));
});
$("plot").addEventListener("pointerdown", sketchFrom);
