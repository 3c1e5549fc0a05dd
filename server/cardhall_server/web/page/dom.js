// Screens are functions from state to elements, and `patch` brings the page into line with them.
// Text only ever becomes a text node, so nothing that a player types can be markup.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {readonly Child[]} Children */
/** @typedef {Record<string, any>} Props */

const HANDLERS = ["onclick", "oninput", "onkeydown", "onsubmit"];

/**
 * `h("p.note", {role: "status"}, "Hello")`. A prop may also be a handler, a `--variable`, or `key`,
 * which keeps an element from being reused for something else.
 * @param {string} selector
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  return build(element, props, children);
}

/**
 * @param {string} tag
 * @param {Props} [props]
 * @param {Child[]} children
 */
export function svg(tag, props, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props | undefined} props
 * @param {Children} children
 */
function build(element, props = {}, children) {
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null) continue;
    if (HANDLERS.includes(name)) Object.assign(element, { [name]: value });
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "key") element.dataset.key = value;
    else if (typeof value === "boolean" && !name.startsWith("aria-"))
      element.toggleAttribute(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [new Text(String(child))] : [];
}

/**
 * Change as little as will do, so that focus, typing, clicks and animations survive.
 * @param {Element} parent
 * @param {Child} children
 */
export function patch(parent, children) {
  const spare = [...parent.childNodes];
  const nodes = nodesOf(children).map((wanted) => {
    const at = spare.findIndex((node) => identity(node) === identity(wanted));
    return at < 0 ? wanted : update(spare.splice(at, 1)[0], wanted);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

/** @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return "";
  return `${node.tagName}.${node.getAttribute("class")}#${node.getAttribute("data-key")}`;
}

/** @type {(node: any, wanted: any) => Node} */
function update(node, wanted) {
  if (node instanceof Text) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) === value) continue;
    // The Content-Security-Policy allows the style object, but not the attribute.
    if (name === "style") node.style.cssText = value;
    else node.setAttribute(name, value);
    // What was typed hides the attribute, and gives way unless it is still being typed.
    if (name === "value" && node !== document.activeElement) node.value = value;
    if (name === "selected") node.selected = true;
  }
  for (const name of HANDLERS) node[name] = wanted[name];
  patch(node, [...wanted.childNodes]);
  return node;
}

/** @type {(label: Child, onclick: () => unknown, style?: string, props?: Props) => HTMLElement} */
export const button = (label, onclick, style = "", props = {}) =>
  h(`button.button${style && "."}${style}`, { type: "button", onclick, ...props }, label);

/** @type {(submit: (fields: FormData, form: HTMLFormElement) => unknown) => (event: SubmitEvent) => void} */
export const submitting = (submit) => (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.currentTarget);
  submit(new FormData(form), form);
};
