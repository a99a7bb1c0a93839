// Asks for the page to be drawn again when the server says so.
const [LATER, REDRAW] = [202, 205];
const LONGER_MS = { [REDRAW]: 3000, [LATER]: 1000 };

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.stopWatching?.();
  let stopped = false;
  const idle = () =>
    !stopped && !document.hidden && !document.querySelector("[data-test-script-state=running]");
  const ask = async () => {
    const address = data.address + (navigator.userActivation?.isActive ? "&in_use" : "");
    const { status } = idle() ? await fetch(address).catch(() => ({})) : {};
    const changed = status === REDRAW && idle();
    if (changed) setTriggerValue("changed", true);
    if (!stopped) setTimeout(ask, LONGER_MS[status] ?? data.milliseconds);
  };
  setTimeout(ask, data.milliseconds);
  return (parentElement.stopWatching = () => (stopped = true));
}
