// Asks for the page to be drawn again when the server says so.
const [LATER, REDRAW] = [202, 205];
const [LATER_MS, AGAIN_MS, PATIENCE_MS] = [1000, 3000, 10000];
// A click brings its own drawing, which may be of another page.
const CLICK_MS = 400;
let clicked = -CLICK_MS;
addEventListener("click", () => (clicked = performance.now()), true);

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.stopWatching?.();
  let stopped = false;
  const idle = () =>
    !stopped &&
    !document.hidden &&
    performance.now() - clicked > CLICK_MS &&
    !document.querySelector("[data-test-script-state=running]");
  const ask = async () => {
    const address = data.address + (navigator.userActivation?.isActive ? "&in_use" : "");
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const { status } = idle() ? await fetch(address, { signal }).catch(() => ({})) : {};
    const changed = status === REDRAW && idle();
    if (changed) setTriggerValue("changed", true);
    const wait = changed ? AGAIN_MS : status === LATER ? LATER_MS : data.milliseconds;
    if (!stopped) setTimeout(ask, wait);
  };
  setTimeout(ask, data.milliseconds);
  return (parentElement.stopWatching = () => (stopped = true));
}
