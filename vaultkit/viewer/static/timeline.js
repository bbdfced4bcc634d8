// The bar that replays the vault's operations.

import { $, el } from "./dom.js";
import { describe } from "./panel.js";

const REPLAY_MS = 20_000;
const SLOWEST_MS = 900;
const FASTEST_MS = 120;

export class Timeline {
  #steps = [];
  #timer = 0;

  /** `moved` is called whenever `step` changes. */
  constructor(moved) {
    this.moved = moved;
    $("time").oninput = () => {
      this.#pause();
      this.#go(+$("time").value);
    };
    $("play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    $("changes").onclick = () => (location.hash = `@${this.#steps[this.step].commit}`);
    $("replay").onclick = () => this.#toggle();
  }

  /** The number of the operation shown, or null while the timeline is closed. */
  get step() {
    return $("timeline").hidden ? null : +$("time").value;
  }

  setSteps(steps) {
    const at = this.step === null || this.step >= this.#steps.length - 1 ? steps.length - 1 : this.step;
    this.#steps = steps;
    if (!steps.length && this.step !== null) this.#toggle();
    $("replay").disabled = !steps.length;
    $("time").max = steps.length - 1;
    this.#label(Math.min(at, steps.length - 1));
  }

  #toggle() {
    this.#pause();
    $("timeline").hidden = !$("timeline").hidden || !this.#steps.length;
    $("replay").ariaPressed = String(!$("timeline").hidden);
    this.#go(this.#steps.length - 1);
  }

  #label(number) {
    const step = this.#steps[number];
    $("time").value = number;
    if (!step) return;
    const note = ` ${describe(step)} · ${number + 1} of ${this.#steps.length}`;
    $("step").replaceChildren(el("b", {}, step.title), el("small", {}, note));
  }

  #go(number) {
    this.#label(number);
    this.moved();
  }

  #play() {
    const last = this.#steps.length - 1, pace = Math.max(FASTEST_MS, Math.min(SLOWEST_MS, REPLAY_MS / last));
    const stride = Math.max(1, Math.round((last * pace) / REPLAY_MS));
    if (this.step >= last) this.#go(0);
    $("play").textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#go(Math.min(last, this.step + stride));
      if (this.step >= last) this.#pause();
    }, pace);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    $("play").textContent = "Play";
  }
}
