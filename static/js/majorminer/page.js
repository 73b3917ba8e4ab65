// MajorMiner. Every reply is the player's whole state, so a reload or a second tab just asks again.
import { hasPlayed, playClip, stopClip } from "../clip.js";
import { counted, element } from "../elements.js";
import { send, settled, unsent } from "../outbox.js";
import { post } from "../post.js";
import * as sound from "../sound.js";
import { holdBriefly } from "../taps.js";
import { drawClaims, drawHud, drawNews, drawSummary, verdictOn } from "./draw.js";

const $ = (id) => document.getElementById(id);
const POLL_MS = 4000;
const MOST_TAGS = Number($("mine").dataset.mostTags);
const CLIPS = $("pips").children.length;

let state = null;
let moves = 0;
let leaving = false;
let starting = false;
const told = new Set();

const tagUrl = () => `/tag/${state.open.token}/tag/`;

function showScreen(name) {
  $("mine").dataset.showing = name;
  for (const screen of document.querySelectorAll("[data-screen]")) {
    screen.hidden = screen.dataset.screen !== name;
  }
}

// Several tags can go in at once, so their answers add up until the next thing is typed.
function say(text, { refused = false } = {}) {
  $("verdict").append(element("span", { className: refused ? "refused" : "" }, `${text} `));
}

const hush = () => $("verdict").replaceChildren();

function complain(text) {
  $("problem").textContent = text;
  $("problem").hidden = !text;
  if (text) $("problem").scrollIntoView({ block: "nearest" });
}

function drawTake() {
  if (!state.open) return;
  const { position, tags, earlier } = state.open;
  const pending = unsent().filter((move) => move.url === tagUrl());
  const all = [...tags, ...pending.map(({ fields }) => ({ text: fields.text, outcome: "pending" }))];
  drawClaims(all, MOST_TAGS);
  $("step").textContent = `Clip ${position} of ${CLIPS}`;
  $("hint").textContent = [
    earlier.length ? `You have met this clip before, and said: ${earlier.join(", ")}. What else?` : "",
    all.length ? `${counted(Math.max(0, MOST_TAGS - all.length), "tag")} left.` : "Sounds, instruments, mood…",
    all.length ? "Enter in the empty box moves on." : "",
  ].join(" ");
  $("next").textContent = position === CLIPS ? "Finish the set" : all.length ? "Next clip" : "Skip this clip";
  $("next").classList.toggle("primary", all.length > 0);
  $("next").ariaDisabled = leaving;
}

function show(next) {
  if (next.elsewhere) return location.assign(next.elsewhere);
  const moved = !state || state.open?.token !== next.open?.token;
  if (moved && state) $("news").replaceChildren();
  state = next;
  drawHud(state);
  showScreen(state.open ? "take" : state.takes.length ? "summary" : "intro");
  if (state.open) {
    drawTake();
    playClip(state.open.token);
  } else {
    stopClip();
    drawSummary(state, (token) => move(`/tag/${token}/reveal/`).catch((error) => complain(error.message)));
  }
  if (moved) {
    hush();
    complain("");
    holdBriefly(state.open ? $("next") : $("takes").parentElement);
    scrollTo(0, 0);
    $(state.open ? "tag" : "summary-title").focus();
  }
  tell(state.news.filter(({ id }) => !told.has(id)));
}

// News counts as told only once it has been in front of the player.
function tell(news) {
  if (!news.length || document.hidden) return;
  for (const { id } of news) told.add(id);
  drawNews(news);
  sound.chime(523, 659, 784, 1047);
}

async function move(url, fields) {
  moves += 1;
  show(await send(url, fields));
}

async function poll() {
  const before = moves;
  const shown = state.news.map(({ id }) => id).filter((id) => told.has(id));
  const reply = await post("/tag/poll/", { told: shown.join(" ") });
  // The reply to a move is newer.
  if (moves !== before) return;
  // "It pays 2 when someone agrees" may just have come true.
  if (reply.score !== state.score) hush();
  const overtaken = state.open && state.open.token !== reply.open?.token;
  show(reply);
  if (overtaken) say("You moved on in another tab.");
}

async function keepPolling() {
  await settled();
  if (state && !document.hidden) await Promise.race([poll().catch(() => {}), pause(3 * POLL_MS)]);
  setTimeout(keepPolling, POLL_MS);
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function addTag(text) {
  const { token } = state.open;
  moves += 1;
  const stored = send(tagUrl(), { text });
  drawTake();
  try {
    const reply = await stored;
    const known = new Set(state.open?.tags.map((tag) => tag.text));
    show(reply);
    if (state.open?.token !== token) return;
    const added = state.open.tags.filter((tag) => !known.has(tag.text));
    say(added.map(verdictOn).join(" ") || "You have that one already.");
    if (added.some((tag) => tag.points)) sound.chime(523, 659, 784);
    else if (added.some((tag) => tag.provisional)) sound.chime(587, 784);
  } catch (error) {
    drawTake();
    say(error.message, { refused: true });
  }
}

// False if the words have to stay in the box for now.
function sendTyped() {
  const texts = $("tag").value.split(/[,;，；、،؛]/).map((text) => text.trim()).filter(Boolean);
  if (texts.length) hush();
  if (texts.length && !hasPlayed() && !state.open.heard) {
    say("Listen to the clip before you tag it.", { refused: true });
    return false;
  }
  $("tag").value = "";
  texts.forEach(addTag);
  return true;
}

async function moveOn() {
  if (leaving) return;
  if (!sendTyped()) $("tag").value = "";
  leaving = true;
  sound.unlock();
  drawTake();
  await move(`/tag/${state.open.token}/next/`).catch((error) => complain(error.message));
  leaving = false;
  drawTake();
}

async function startSet() {
  if (starting) return;
  starting = true;
  sound.unlock();
  try {
    if (!state) await post("/guest/");
    await move("/tag/start/");
  } catch (error) {
    complain(error.message);
  }
  starting = false;
}

$("describe").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!leaving) sendTyped();
  $("tag").focus();
});
$("tag").addEventListener("keydown", ({ key, repeat, isComposing }) => {
  const emptyEnter = key === "Enter" && !repeat && !isComposing && !$("tag").value;
  if (emptyEnter && state.open.tags.length) moveOn();
});
$("next").addEventListener("click", moveOn);
for (const button of document.querySelectorAll("[data-start]")) button.addEventListener("click", startSet);

document.addEventListener("visibilitychange", () => {
  if (state && !document.hidden && !unsent().length) poll().catch(() => {});
});

if ("resume" in $("mine").dataset) move("/tag/poll/", { resume: "yes" }).catch((error) => complain(error.message));
keepPolling();
