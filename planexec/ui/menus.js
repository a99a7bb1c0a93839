// Streamlit puts an open menu at the end of the page. Tab goes straight into it from its button.
window.enterMenu ??= ({ key, shiftKey, target }) => {
  const opener = target.matches("[data-testid=stPopoverButton][aria-expanded=true]");
  const menu = [...document.querySelectorAll("[data-testid=stPopoverBody]")].at(-1);
  if (key !== "Tab" || shiftKey || !opener || !menu) return;
  menu.tabIndex = -1;
  menu.focus();
};
addEventListener("keydown", window.enterMenu);
