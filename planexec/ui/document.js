// Report text only ever enters the page as text nodes and attribute values, never as HTML.

const STYLE_TAGS = { strong: "strong", em: "em", s: "s", code: "code" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// In the language of the page, which is the same for every report on it.
let words;

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function drawSpan(span, figures) {
  const id = span.citation ? `citation/${span.citation}` : span.figure;
  const figure = figures[id];
  let node = span.text;
  if (span.broken) {
    node = element("span", { class: "broken" }, node);
  } else if (figure?.unverified) {
    const tag = element("small", {}, words.unverified);
    node = element("mark", { title: figure.hint }, element("span", {}, node), "\u00a0", tag);
  } else if (figure) {
    const attributes = { role: "button", tabindex: 0, title: figure.hint, "data-id": id };
    if (span.citation) attributes.class = "citation";
    node = element("span", attributes, node);
  }
  return (span.styles ?? []).reduceRight((inner, s) => element(STYLE_TAGS[s], {}, inner), node);
}

function drawTable(block, figures) {
  const [header, ...rows] = block.cells.map((row, at) => {
    const cells = row.map((spans, column) => {
      const attributes = block.numeric[column] ? { class: "number" } : {};
      return element(at ? "td" : "th", attributes, ...spans.map((s) => drawSpan(s, figures)));
    });
    return element("tr", {}, ...cells);
  });
  const table = element("table", {}, element("thead", {}, header), element("tbody", {}, ...rows));
  if (block.step) {
    // One tab stop for the whole table; the arrow keys move within it.
    table.className = "placed";
    table.setAttribute("aria-label", block.title ?? "");
    table.querySelectorAll("[data-id]").forEach((cell, at) => (cell.tabIndex = at ? -1 : 0));
  }
  const note = block.note ? [element("figcaption", {}, block.note)] : [];
  return element("figure", {}, element("div", { class: "scroll" }, table), ...note);
}

function drawBlock(block, figures, nested = false) {
  const spans = (block.spans ?? []).map((span) => drawSpan(span, figures));
  const children = (block.children ?? []).map((child) => drawBlock(child, figures, true));
  switch (block.kind) {
    case "heading":
      return element(`h${Math.min(6, block.level + 1)}`, {}, ...spans);
    case "list": {
      const list =
        block.start === undefined
          ? element("ul", {}, ...children)
          : element("ol", { start: block.start }, ...children);
      return block.note ? element("figure", {}, list, element("figcaption", {}, block.note)) : list;
    }
    case "item":
      return element("li", {}, ...children);
    case "quote":
      return element("blockquote", {}, ...children);
    case "prose":
      return element("aside", {}, element("header", {}, block.note), ...children);
    case "code":
      return element("pre", {}, ...spans);
    case "rule":
      return element("hr", {});
    case "table":
      return drawTable(block, figures);
    case "chart": {
      if (nested) return "";
      const table = drawTable(block, figures);
      const open = table.querySelector("mark") ? { open: "" } : {};
      return element("details", open, element("summary", {}, words.chartData), table);
    }
    default:
      return element("p", {}, ...spans);
  }
}

function markSelected(article, selected) {
  for (const node of article.querySelectorAll("[data-id]")) {
    node.setAttribute("aria-pressed", node.dataset.id === selected);
  }
}

function moveFocus(from, [down, right]) {
  const cell = from.closest("td");
  const table = cell.closest("table");
  const row = table.rows[cell.parentElement.rowIndex + down];
  const to = row?.cells[cell.cellIndex + right]?.querySelector("[data-id]");
  if (!to) return;
  table.querySelector("[tabindex='0']").tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

export default function ({ data, parentElement, setTriggerValue }) {
  const article = parentElement.querySelector("article");
  // Redrawing an unchanged report would lose the focus, the scroll position and open folds.
  if (article.drawn !== data.content) {
    const { blocks, figures, words: given } = JSON.parse(data.content);
    words = given;
    article.replaceChildren(...blocks.map((block) => drawBlock(block, figures)));
    article.drawn = data.content;
  }
  markSelected(article, data.selected);

  const pick = (id) => {
    markSelected(article, id);
    setTriggerValue("picked", { id });
  };
  const toggle = (node) => pick(node.ariaPressed === "true" ? null : node.dataset.id);
  article.onclick = (event) => {
    const node = event.target.closest("[data-id]");
    if (node) toggle(node);
  };
  article.onkeydown = (event) => {
    const node = event.target.closest("[data-id]");
    if (!node) return;
    if (event.key === "Enter" || event.key === " ") toggle(node);
    else if (event.key === "Escape") pick(null);
    else if (ARROWS[event.key] && node.closest(".placed")) moveFocus(node, ARROWS[event.key]);
    else return;
    event.preventDefault();
  };
}
