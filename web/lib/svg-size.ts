// Estimates how many elements a browser draws for an SVG. A few references to references can stand for billions of
// shapes, so each one counts as what it refers to. Only the tags are read: a hostile SVG never becomes a document here.

interface Element {
  name: string;
  children: Element[];
  /** The ids that it refers to. */
  references: string[];
}

const TAG =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:]]>|$)|<\?.*?(?:\?>|$)|<(\/?)([^\s/<>!]+)((?:"[^"<]*"|'[^'<]*'|[^"'<>])*)>/gs;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
/** These are drawn again for each element that refers to them. */
const REPEATED = /^(?:.*:)?(?:pattern|mask|marker|clipPath)$/;

const unescaped = (text: string) =>
  text
    .replace(/&#(x?)([\da-f]+);/gi, (_, isHex, digits) => String.fromCharCode(parseInt(digits, isHex ? 16 : 10)))
    .replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16)));

const urlsIn = (text: string) => [...text.matchAll(/url\([^#()]{0,20}#([^\s"'&()]+)/gi)].map((found) => found[1]!);

function treeOf(svg: string) {
  const open: Element[] = [{ name: '', children: [], references: [] }];
  const [root, byId] = [open[0]!, new Map<string, Element>()];
  for (const [, closes, name, attributes = ''] of svg.matchAll(TAG)) {
    if (closes && open.length > 1) open.pop();
    if (closes || !name) continue;
    const element: Element = { name, children: [], references: [] };
    for (const [, key = '', double, single] of attributes.matchAll(ATTRIBUTE)) {
      const value = unescaped(double ?? single!).trim();
      if (key === 'id' && !byId.has(value)) byId.set(value, element);
      element.references.push(...(key.endsWith('href') && value.startsWith('#') ? [value.slice(1)] : urlsIn(value)));
    }
    open.at(-1)!.children.push(element);
    if (!attributes.endsWith('/')) open.push(element);
  }
  return { root, byId };
}

/** Infinite if it refers to itself, or declares entities, which could hide anything. */
export function drawnElements(svg: string): number {
  if (svg.includes('<!ENTITY')) return Infinity;
  const { root, byId } = treeOf(svg);
  const sizes = new Map<Element, number>();
  function sizeOf(element: Element): number {
    if (sizes.has(element)) return sizes.get(element)!;
    sizes.set(element, Infinity);
    const parts = [...element.children, ...element.references.flatMap((id) => byId.get(id) ?? [])];
    const size = parts.reduce((sum, part) => sum + sizeOf(part), 1);
    sizes.set(element, size);
    return size;
  }
  // A style sheet can put what it refers to on any element, so the worst is assumed.
  const styled = new Set(urlsIn(unescaped(svg.replace(TAG, (tag) => (tag.startsWith('<![') ? tag : ' ')))));
  const repeated = [...styled].flatMap((id) => byId.get(id) ?? []).filter(({ name }) => REPEATED.test(name));
  return repeated.reduce((product, element) => product * Math.max(sizeOf(element) - 1, 1), sizeOf(root) - 1);
}
