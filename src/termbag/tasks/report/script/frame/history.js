/** Moves between addresses, and keeps the reader's place at each for Back, Forward and Reload. */

/** @import { Address } from "./address.js" */
import { landmark } from "../parts/elements.js";
import { formatAddress } from "./address.js";

/**
 * @typedef {object} Place
 * @property {number} scroll
 * @property {number} link Which of the view's links had the focus, or -1.
 * @property {boolean[]} unfolded Whether each of its `details` was open.
 */

// Safari refuses more than ten changes to the history a second.
const PAUSE_MILLISECONDS = 200;

let pause = 0;
// Between a change of address and its view, the place on the screen is the last address's.
let isSettled = false;

function links() {
  return [...landmark("view").querySelectorAll("a")];
}

function folds() {
  return [...landmark("view").querySelectorAll("details")];
}

function rememberPlace() {
  if (!isSettled) return;
  /** @type {Place} */
  const place = {
    scroll: scrollY,
    link: links().findIndex((link) => link.matches(":focus")),
    unfolded: folds().map((fold) => fold.open),
  };
  history.replaceState(place, "");
}

/** Puts the focus on the view's heading, from which a screen reader or the Tab key goes on. */
export function focusHeading() {
  landmark("view").querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {Place} place */
function returnTo(place) {
  for (const [index, fold] of folds().entries()) fold.open = place.unfolded[index];
  links()[place.link]?.focus({ preventScroll: true });
  scrollTo(0, place.scroll);
}

/**
 * Call this once the address's view is on the screen.
 * @param {(() => void) | undefined} arrive Where to start, if not at the top.
 */
export function settle(arrive) {
  if (history.state) {
    returnTo(history.state);
  } else {
    scrollTo(0, 0);
    arrive?.();
  }
  isSettled = true;
}

/** @param {Address} address */
export function go(address) {
  rememberPlace();
  location.hash = formatAddress(address);
}

/**
 * Changes the address of the view on the screen, without a step for Back to undo.
 * @param {Address} address
 */
export function amend(address) {
  history.replaceState(history.state, "", formatAddress(address));
}

/** @param {() => void} show Called at each change of address. */
export function watchHistory(show) {
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => clearTimeout(pause));
  addEventListener("hashchange", () => {
    isSettled = false;
    show();
  });
  addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a")) rememberPlace();
  });
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(rememberPlace, PAUSE_MILLISECONDS);
  });
}
