// Moves through the scenes. Their frames, words and times all come from Python.

const LONGEST_GLIDE = 3.5; // seconds from one stop to the next
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const player = {
  track: contents.tracks[0],
  index: 0, // of the scene,
  share: 1, // and how far into it: 1 is at rest
  motion: null, // the move that is being made
  layout: 0, // which of the plot's sizes is shown,
  scale: 1, // and how much larger
  places: [], // of the scenes, along the slider
  words: null,
  unfolded: false,
  listeners: [], // each is told of a new scene, or of its coming to rest
  overlays: [], // each paints over the plot
};
const scenes = () => player.track.scenes;
const scene = () => scenes()[player.index];
const isLesson = scenes().some((each) => each.stop);
const percent = (index) => `${(100 * player.places[index]) / (player.places.at(-1) || 1)}%`;
const least = (values) => values.indexOf(Math.min(...values));
const within = (index) => Math.max(0, Math.min(index, scenes().length - 1));

// Text with mathematics in it. The full stop after a formula stays on its line.
const PUNCTUATION = /^[.,;:?!)]*/;
const rich = (pieces = [], scale = 1) =>
  pieces.map((piece, k) => {
    if (!piece.text) return k ? piece.replace(PUNCTUATION, "") : piece;
    const after = pieces[k + 1]?.match?.(PUNCTUATION)[0] ?? "";
    return element("span", { className: "unbroken" }, picture(piece, scale), after);
  });
const spoken = (pieces = []) => pieces.map((piece) => piece.text ?? piece).join("");
const facts = (rows = []) => rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);

function tell(words) {
  const shown = (part) => (player.unfolded || !words.folded?.includes(part) ? words[part] : undefined);
  $("headline").replaceChildren(...rich(words.headline, 1.25));
  $("caption").replaceChildren(...rich(words.caption));
  for (const part of ["remark", "detail", "status"]) $(part).textContent = shown(part) ?? "";
  $("formula").replaceChildren(...(shown("formula") ? [picture(words.formula, 1.1)] : []));
  // While the run moves it only grows, so that the code under it stands still.
  $("formula").style.minHeight = player.index && !scene().pause ? `${$("formula").offsetHeight}px` : "";
  $("facts").replaceChildren(...facts(shown("facts")));
  const indented = (line) => element("li", { style: `--indent:${line.search(/\S|$/)}` }, line.trim());
  const lines = (contents.listings[shown("code")?.lines] ?? []).map(indented);
  $("code").replaceChildren(...lines);
  const lit = lines[words.code?.lit];
  lit?.setAttribute("aria-current", "step");
  if (lit) $("code").scrollTop = lit.offsetTop - $("code").clientHeight / 2;
  $("more").hidden = !words.folded;
  $("more").textContent = player.unfolded ? "Hide the working" : "Show the working";
  $("plot").setAttribute("aria-label", `${scene().title}. ${spoken(words.headline)}`);
}

function draw() {
  const { frames } = scene();
  const next = frames.findIndex((frame) => frame.at >= player.share);
  const [before, after] = [frames[Math.max(next - 1, 0)], frames[next]];
  const part = after === before ? 1 : (player.share - before.at) / (after.at - before.at);
  const [near, far] = part < 0.5 ? [before, after] : [after, before];
  if (player.words !== near.words) tell(contents.words[(player.words = near.words)]);
  $("plots").hidden = !near.plots.length;
  $("page").classList.toggle("wordy", !near.plots.length);
  if ($("plots").hidden) return;
  const scales = contents.sizes.map(([w, h]) => Math.min($("stage").clientWidth / w, $("stage").clientHeight / h));
  const layout = (player.layout = scales[0] < 0.78 && scales[1] > 1.2 * scales[0] ? 1 : 0);
  player.scale = scales[layout];
  const drawings = [near.plots[layout], far.plots[layout]];
  const pen = paint($("plot"), contents.sizes[layout], player.scale, ...drawings, Math.min(part, 1 - part));
  for (const overlay of player.overlays) overlay(pen);
}

function enterScene(index, share) {
  Object.assign(player, { index, share });
  const { position, small = [] } = scene();
  const [width, height] = contents.smallSize;
  const figure = ({ title, drawing }) =>
    element("figure", {}, element("figcaption", {}, title), picture({ drawing, width, height, text: title }));
  $("small").replaceChildren(...small.map(figure));
  $("heading").textContent = scene().headed ? scene().title : "";
  $("position").textContent = position;
  $("slider").value = player.places[index];
  $("slider").setAttribute("aria-valuetext", position);
  $("ticks").style.setProperty("--done", percent(index));
  $("tip").hidden = true;
  if (scene().pause) for (const scrolled of [window, $("side")]) scrolled.scrollTo(0, 0);
  for (const listener of player.listeners) listener(scene());
}

function announce() {
  const { headline, caption, detail, remark } = contents.words[scene().frames.at(-1).words];
  const more = player.motion ? [] : [$("verdict").textContent, spoken(caption) || detail, remark];
  $("spoken").textContent = [scene().position, spoken(headline), ...more].filter(Boolean).join(". ");
}

function showButtons() {
  const playing = Boolean(player.motion?.playing);
  const atEnd = player.index === scenes().length - 1;
  const reveals = Boolean(scene().asking && !contents.homework);
  $("play").className = playing ? "primary playing" : reveals ? "" : "primary";
  $("play").lastChild.textContent = playing ? "Pause" : atEnd ? "Again" : reveals ? "Reveal" : isLesson ? "Next" : "Play";
  for (const id of ["start", "back"]) $(id).setAttribute("aria-disabled", player.index === 0);
  for (const id of ["step", "end"]) $(id).setAttribute("aria-disabled", atEnd);
}

// Goes straight to a scene, and rests there.
function visit(index) {
  player.motion = player.words = null;
  enterScene(within(index), 1);
  draw();
  showButtons();
  announce();
  clearTimeout(player.naming);
  player.naming = setTimeout(nameInAddress, 200); // browsers refuse to change the address very often
}

function nameInAddress() {
  const { stop, last } = scene();
  const variant = contents.tracks.indexOf(player.track);
  const earlier = scenes().findLast((each, index) => each.stop && index <= player.index);
  const between = earlier && !stop ? `stop=${earlier.stop}&` : "";
  const place = last ? "stop=end" : stop ? `stop=${stop}` : `${between}step=${scene().step}`;
  const link = `#${variant ? `variant=${variant + 1}&` : ""}${place}`;
  if (window === window.top && (location.hash || player.index)) history.replaceState(null, "", link);
}

// Plays from here to a later scene, or undoes this one. `hurry` scales each scene's time.
function move(goal, hurry, playing = false) {
  const backward = goal < player.index;
  const motion = (player.motion = { playing, backward });
  let [clock, time] = [performance.now(), backward ? 0 : Infinity];
  const tick = (now) => {
    if (player.motion !== motion) return;
    const length = () => hurry(scene().seconds ?? 0);
    const hold = () => (playing && player.index < goal ? hurry(scene().hold ?? 0) : 0);
    time += Math.max(0, Math.min(now - clock, 100)) / 1000;
    clock = now;
    while (time >= length() + hold()) {
      if (backward || player.index === goal) return visit(goal);
      if (length() > 0.8 && time < Infinity) announce();
      time = time < Infinity ? time - length() - hold() : 0;
      enterScene(player.index + 1, 0);
    }
    player.share = stillness.matches ? 1 : backward ? 1 - time / length() : Math.min(time / length(), 1);
    draw();
    requestAnimationFrame(tick);
  };
  tick(clock);
  showButtons();
}

function step(way) {
  const hasty = player.motion;
  if (hasty) visit(player.index - (hasty.backward ? 1 : 0));
  const goal = within(player.index + way);
  if (stillness.matches || goal === player.index) return visit(goal);
  const seconds = (own) => (hasty ? 0.2 : way < 0 ? 0.3 : Math.max(own, 0.3) / $("speed").value);
  move(goal, (own) => own && seconds(own));
}

function stopIndex(way) {
  const beyond = (each, index) => each.pause && way * (index - player.index) > 0;
  const found = way > 0 ? scenes().findIndex(beyond) : scenes().findLastIndex(beyond);
  return found < 0 ? within(way * Infinity) : found;
}

// A run plays to its end, and a lesson to its next stop.
function playOn() {
  const goal = stopIndex(1);
  const total = scenes().slice(player.index + 1, goal + 1).reduce((sum, s) => sum + (s.seconds + s.hold || 0), 0);
  if (isLesson && stillness.matches) return visit(goal);
  const haste = isLesson ? Math.max(1, total / LONGEST_GLIDE) : 1;
  move(goal, (seconds) => seconds / haste / $("speed").value, true);
}

function toggle() {
  if (player.motion?.playing) return visit(player.index);
  if (player.index < scenes().length - 1) return playOn();
  visit(0);
  if (!isLesson) playOn();
}

function nearestStep(wanted, from = 0) {
  const distance = (each) => (!each.frames.at(-1).plots.length ? 1e16 : Math.abs(each.step - wanted) + (each.stop ? 0 : 0.5));
  return least(scenes().map((each, index) => (index < from ? Infinity : distance(each))));
}

function chooseTrack(track) {
  player.track = track;
  [...$("variants").children].forEach((button, k) => button.setAttribute("aria-pressed", contents.tracks[k] === track));
  // A lesson's stops are evenly spaced, however many steps lie between them.
  const pauses = scenes().flatMap((each, index) => (each.pause || !isLesson ? [index] : []));
  player.places = scenes().map((each, index) => {
    const k = pauses.findLastIndex((pause) => pause <= index);
    return k + ((index - pauses[k]) / (pauses[k + 1] - pauses[k]) || 0);
  });
  const tick = (each, index) => (each.stop ? [element("i", { style: `left:${percent(index)}` })] : []);
  $("ticks").replaceChildren(...scenes().flatMap(tick));
  Object.assign($("slider"), { max: player.places.at(-1), step: isLesson ? "any" : 1 });
  $("note").textContent = track.note;
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  chooseTrack(contents.tracks[link.get("variant") - 1] ?? contents.tracks[0]);
  const stop = scenes().findIndex((each) => each.stop === parseInt(link.get("stop")) && each.stop);
  if (link.get("stop") === "end") return visit(Infinity);
  const wanted = link.get("step") === "end" ? 1e15 : parseInt(link.get("step") ?? contents.opening);
  visit(Number.isFinite(wanted) ? nearestStep(wanted, stop + 1) : stop);
}

// Where a pointer is, in the pixels of the drawing.
const onPlot = (event) => [event.offsetX / player.scale, event.offsetY / player.scale];

function nearestPoint([x, y], reach) {
  const [xs, ys] = scene().places?.[player.layout].map(numbers) ?? [[], []];
  const distances = xs.map((across, i) => Math.hypot(across / contents.unit - x, ys[i] / contents.unit - y));
  return distances[least(distances)] < reach ? least(distances) : -1;
}

function point(event) {
  const row = player.motion ? -1 : nearestPoint(onPlot(event), event.pointerType === "mouse" ? 10 : 22);
  const tip = Object.assign($("tip"), { hidden: row < 0 });
  if (row < 0) return;
  const lists = [scene().tips, scene().scores].filter((list) => list !== undefined);
  tip.textContent = lists.map((list) => contents.texts[numbers(list)[row]]).join("\n");
  const [x, y] = [$("plot").offsetLeft + event.offsetX, $("plot").offsetTop + event.offsetY];
  tip.style.left = `${Math.max(4, Math.min(x - tip.offsetWidth / 2, $("stage").clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${y > tip.offsetHeight + 20 ? y - tip.offsetHeight - 16 : y + 20}px`;
}

const KEYS = {
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  " ": toggle,
  PageDown: isLesson && playOn,
  PageUp: isLesson && (() => visit(stopIndex(-1))),
  Home: () => visit(0),
  End: () => visit(Infinity),
};

function pressKey(event) {
  const taken = event.target.matches(event.key === " " ? "button, select, input:not(#slider)" : "select, input:not(#slider)");
  if (!KEYS[event.key] || taken || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
}

function begin() {
  $("loading").remove();
  $("page").hidden = false;
  $("side").hidden = contents.plotAlone;
  $("page").classList.toggle("lesson", isLesson);
  const switchTo = (track) => {
    const here = scene().step;
    chooseTrack(track);
    visit(nearestStep(here));
  };
  const buttons = contents.tracks.map((track) => element("button", { onclick: () => switchTo(track) }, track.name));
  if (buttons.length > 1) $("variants").append(...buttons);
  for (const [id, way, name] of [["start", -1, "Previous stop"], ["end", 1, "Next stop"]]) {
    if (isLesson) $(id).setAttribute("aria-label", name);
    Object.assign($(id), { title: $(id).getAttribute("aria-label"), onclick: () => visit(stopIndex(way)) });
  }
  $("back").onclick = () => step(-1);
  $("step").onclick = () => step(1);
  $("play").onclick = toggle;
  $("more").onclick = () => {
    player.unfolded = !player.unfolded;
    tell(contents.words[player.words]);
  };
  // A button that was clicked gives up the focus, so that Space still plays.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  $("slider").oninput = () => {
    const index = least(player.places.map((place) => Math.abs(place - $("slider").value)));
    if (index !== player.index || player.motion) visit(index);
  };
  $("slider").onpointerup = () => setTimeout(() => visit(player.index));
  $("plot").addEventListener("pointerdown", point);
  $("plot").addEventListener("pointermove", point);
  $("plot").addEventListener("pointerleave", (event) => ($("tip").hidden ||= event.pointerType === "mouse"));
  $("plot").repaint = draw;
  addEventListener("keydown", pressKey);
  addEventListener("hashchange", followLink);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaintPictures);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe($("stage"));
  followLink();
}

queueMicrotask(begin); // once the scripts that follow have added their listeners
