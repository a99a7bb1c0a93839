// Asks for the page to be drawn again once the server's answer differs from what was drawn.
const AGAIN_MS = 3000;

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.stopWatching?.();
  let stopped = false;
  const idle = () => !document.hidden && !document.querySelector("[data-test-script-state=running]");
  const ask = async () => {
    if (stopped) return;
    const now = idle() && (await fetch(data.address).then((r) => r.ok && r.text()).catch(() => ""));
    const changed = !stopped && now && now !== data.drawn && idle();
    if (changed) setTriggerValue("changed", true);
    setTimeout(ask, changed ? AGAIN_MS : data.milliseconds);
  };
  setTimeout(ask, data.milliseconds);
  return (parentElement.stopWatching = () => (stopped = true));
}
