// The open round: the clip, both sides' words, and the three answers.
import { showChips } from "./chips.js";
import { coach } from "./coach.js";
import * as sound from "./sound.js";
import { holdBriefly } from "./taps.js";

const $ = (id) => document.getElementById(id);
const UNBLOCK = { blocked: "Tap to listen", failed: "The clip did not load. Try again" };

const TITLE = document.title;

let shown = null; // { round, phase, connection, audio }

export function showRound({ round, phase }, connection) {
  const isNew = shown?.round.audio !== round.audio;
  shown = { round, phase, connection, audio: isNew ? "loading" : shown.audio };
  if (isNew) {
    $("tag").value = "";
    holdBriefly($("votes"));
    listen();
  }
  draw();
  if (isNew) $("tag").focus({ preventScroll: true });
}

export function closeRound() {
  if (shown) sound.stop();
  document.title = TITLE;
  shown = null;
}

function send(move) {
  shown.connection.send({ ...move, round: shown.round.number });
  draw();
}

async function listen() {
  // Nobody is listening in a hidden tab. The clock waits for the sound, so nothing is lost.
  if (document.hidden) {
    shown.audio = "hidden";
    document.title = `Your round is ready · ${TITLE}`;
    return;
  }
  document.title = TITLE;
  const outcome = await sound.play(`/play/audio/${shown.round.audio}/`);
  if (!outcome) return;
  shown.audio = outcome;
  if (outcome === "playing") send({ type: "heard" });
  else draw();
}

// Moves show at once, marked as pending until the server has stored them.
function pending(type) {
  const moves = [...shown.connection.unanswered.values()];
  return moves.filter((move) => move.type === type && move.round === shown.round.number);
}

function hint(choice) {
  const lesson = coach(shown.round, Boolean(choice));
  if (shown.audio === "failed") return "If it still will not load, pass.";
  if (shown.audio === "blocked") return "Your browser needs a tap to start the sound.";
  if (shown.phase === "loading" || shown.audio !== "playing") return "Cueing up…";
  if (lesson) return lesson;
  if (choice === "pass") return "Waiting for your partner.";
  const { tags, partner_tags: theirs } = shown.round;
  if (!tags.length) return choice ? "Your partner must answer too. Give them some words." : "What do you hear?";
  if (choice) return "Waiting for your partner. More words will help them.";
  return theirs.length ? "Do your partner's words fit your clip?" : "What else do you hear?";
}

export function draw() {
  if (!shown) return;
  const { round, audio } = shown;
  const choice = round.choice ?? pending("vote")[0]?.choice;
  const mine = new Set([...round.tags, ...pending("tag").map((move) => move.text)]);
  showChips($("my-tags"), [...mine], (word) => (round.tags.includes(word) ? "" : "pending"));
  showChips($("partner-tags"), round.partner_tags);
  $("partner-answered").hidden = !round.partner_answered;
  $("bars").classList.toggle("playing", audio === "playing");
  $("unblock").hidden = !UNBLOCK[audio];
  $("unblock").textContent = UNBLOCK[audio] ?? "";
  const text = hint(choice);
  if ($("hint").textContent !== text) $("hint").textContent = text;
  for (const button of $("votes").children) {
    button.disabled = Boolean(choice);
    button.classList.toggle("chosen", button.value === choice);
  }
}

function sendTypedTags() {
  const typed = $("tag").value.split(/[,;，、]/).map((text) => text.trim());
  $("tag").value = "";
  for (const text of typed.filter(Boolean)) send({ type: "tag", text });
}

$("describe").addEventListener("submit", (event) => {
  event.preventDefault();
  sendTypedTags();
});

$("votes").addEventListener("click", ({ target }) => {
  if (!target.value) return;
  sendTypedTags();
  // The buttons are about to be disabled, which would leave the keyboard's focus nowhere.
  if (document.activeElement === target) $("tag").focus();
  send({ type: "vote", choice: target.value });
});

// A press on a button would take the focus from the text box, and a phone's keyboard with it.
$("round").addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});

$("unblock").addEventListener("click", () => {
  sound.unlock();
  listen();
});

document.addEventListener("visibilitychange", () => {
  if (shown?.audio === "hidden") listen();
});
