// The socket to one game. It reconnects by itself and resends each move until it is answered.
const SILENCE_MS = 7000;
const RETRY_MS = [200, 500, 1000, 2000];
// The server hangs up on a flood, such as a long spell offline sent all at once.
const MOVES_A_SECOND = 40;
const REFUSALS = { 4401: "unknown", 4429: "tooMany" };

export class Connection {
  #socket;
  #watchdog;
  #retry;
  #failures = 0;
  #attached = false;
  #lastId = 0;
  #unsent = [];
  #sentLately = 0;
  unanswered = new Map();

  constructor({ game = null, ...wish }, listener) {
    this.game = game;
    this.wish = wish;
    this.listener = listener;
    // What a reload would otherwise lose.
    const saved = JSON.parse(sessionStorage.unanswered ?? "{}");
    if (game && saved.game === game) saved.moves.forEach((move) => this.send(move));
    this.#open();
  }

  send(move) {
    const numbered = { ...move, id: ++this.#lastId };
    this.unanswered.set(numbered.id, numbered);
    this.#save();
    this.#unsent.push(numbered);
    this.#sendSome();
  }

  #sendSome() {
    while (this.#attached && this.#unsent.length && this.#sentLately < MOVES_A_SECOND) {
      this.#write(this.#unsent.shift());
      this.#sentLately++;
      setTimeout(() => {
        this.#sentLately--;
        this.#sendSome();
      }, 1000);
    }
  }

  #save() {
    sessionStorage.unanswered = JSON.stringify({ game: this.game, moves: [...this.unanswered.values()] });
  }

  close() {
    clearTimeout(this.#watchdog);
    clearTimeout(this.#retry);
    this.#attached = false;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/play/`);
    socket.onopen = () => this.#write({ type: "join", game: this.game, ...this.wish });
    socket.onmessage = ({ data }) => this.#read(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (!REFUSALS[code]) return this.#reconnect();
      this.close();
      this.listener({ type: REFUSALS[code] });
    };
    this.#socket = socket;
    this.#expectMore();
  }

  #reconnect() {
    this.close();
    this.listener({ type: "offline" });
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    // It varies, so that a dead process's players do not all return in one instant.
    this.#retry = setTimeout(() => this.#open(), wait * (0.5 + Math.random()));
  }

  // A socket can die while the browser still calls it open; the server's heartbeat then stops.
  #expectMore() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#reconnect(), SILENCE_MS);
  }

  #write(message) {
    this.#socket.send(JSON.stringify(message));
  }

  #read(message) {
    this.#expectMore();
    if (message.type === "beat") return this.#write(message);
    if (message.type === "ack" || message.type === "refused") {
      this.unanswered.delete(message.id);
      this.#save();
    }
    if (message.type === "state" && !this.#attached) {
      this.game = message.game;
      this.#attached = true;
      this.#failures = 0;
      this.#unsent = [...this.unanswered.values()];
      this.#sendSome();
    }
    this.listener(message);
  }
}
