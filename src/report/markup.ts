// Builds and writes out HTML and SVG. Text only ever enters as text nodes and attribute values, never as markup.

export const SVG = "http://www.w3.org/2000/svg";

export type Attributes = Record<string, string | number | boolean | undefined>;
export type Child = Node | string | false | undefined | readonly Child[];
export type Builder = (tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement;

export function builder(document: Document, namespace?: string): Builder {
  return (tag, attributes = {}, ...children) => {
    const element = (namespace ? document.createElementNS(namespace, tag) : document.createElement(tag)) as HTMLElement;
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined || value === false) continue;
      element.setAttribute(name, value === true ? "" : String(typeof value === "number" ? rounded(value) : value));
    }
    const add = (child: Child): void => {
      if (Array.isArray(child)) child.forEach(add);
      else if (typeof child === "string") element.append(document.createTextNode(child));
      else if (child) element.append(child as Node);
    };
    children.forEach(add);
    return element;
  };
}

/** A hundredth of a pixel is finer than any screen or printer. */
export function rounded(pixels: number): number {
  return Math.round(pixels * 100) / 100;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** Safe as text and in a quoted attribute. Characters that XML forbids become the replacement character. */
export function escaped(text: string): string {
  return text.replace(
    /[&<>"]|(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu,
    (character) => ENTITIES[character] ?? "\uFFFD",
  );
}

/** Markup that is the same from a browser's DOM and from linkedom's, which differ in quoting and attribute order. */
export function serialised(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return escaped(node.textContent ?? "");
  const { localName, attributes, childNodes } = node as Element;
  const pairs = Array.from(attributes, ({ name, value }) => ` ${name}="${escaped(value)}"`).sort();
  return `<${localName}${pairs.join("")}>${Array.from(childNodes, serialised).join("")}</${localName}>`;
}
