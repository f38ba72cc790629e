// Estimates the work of drawing an SVG, as a number of plain elements. A few references to references can stand for
// billions of shapes, so each one counts as what it refers to. A step of a filter goes over every pixel, so it counts as
// many. Only the tags are read: a hostile SVG never becomes a document here.
import { bytesOfDataUrl } from './data-url';

interface Element {
  name: string;
  attributes: Map<string, string>;
  children: Element[];
}

interface Work {
  elements: number;
  filterSteps: number;
}

const ELEMENTS_PER_FILTER_STEP = 250;
/** How deep pictures may lie within pictures. */
const DEEPEST = 4;
const ENDLESS: Work = { elements: Infinity, filterSteps: 0 };

const TAG =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:]]>|$)|<\?.*?(?:\?>|$)|<(\/?)([^\s/<>!]+)((?:"[^"<]*"|'[^'<]*'|[^"'<>])*)>/gs;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
/** These are drawn again for each element that refers to them. */
const REPEATED = /^(?:pattern|mask|marker|clipPath)$/;
const INNER_SVG = /data:\s*image\/svg/i;
/** A style rule for one class, with no comment or string in which a brace could hide. */
const CLASS_RULE = /(?<=^|})\s*\.([\w-]+)\s*\{([^{}"'*]*)}/g;
/** The attributes with which one step of a filter does the work of many, and the power to which each counts. */
const MULTIPLIERS = new Map(Object.entries({ numOctaves: 1, radius: 1, order: 2 }));
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

const character = (digits: string, base = 16) => String.fromCharCode(parseInt(digits, base));

/** Undoes the escapes of XML, of URLs and of CSS. */
const unescaped = (text: string) =>
  text
    .replace(/&#(x?)([\da-f]+);/gi, (_, isHex, digits) => character(digits, isHex ? 16 : 10))
    .replace(/&(lt|gt|amp|quot|apos);/g, (_, name) => ENTITIES[name]!)
    .replace(/%([\da-f]{2})/gi, (_, digits) => character(digits))
    .replace(/\\(?:([\da-f]{1,6})\s?)?/gi, (_, digits) => (digits ? character(digits) : ''));

const urlsIn = (text: string) => [...text.matchAll(/url\([^#()]{0,20}#([^\s"'&()]+)/gi)].map((found) => found[1]!);
const blursIn = (text: string) => text.match(/(?:blur|drop-shadow)\(/gi)?.length ?? 0;
const hasInnerSvg = (text: string) => INNER_SVG.test(text.replace(/[\t\n\r]/g, ''));
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function treeOf(svg: string) {
  const open: Element[] = [{ name: '', attributes: new Map(), children: [] }];
  const [root, byId] = [open[0]!, new Map<string, Element>()];
  for (const [, closes, name, attributes = ''] of svg.matchAll(TAG)) {
    if (closes && open.length > 1) open.pop();
    if (closes || !name) continue;
    const element: Element = { name: name.slice(name.indexOf(':') + 1), attributes: new Map(), children: [] };
    for (const [, key = '', double, single] of attributes.matchAll(ATTRIBUTE)) {
      const value = unescaped(double ?? single!).trim();
      if (key === 'id' && !byId.has(value)) byId.set(value, element);
      element.attributes.set(key, value);
    }
    open.at(-1)!.children.push(element);
    if (!attributes.endsWith('/')) open.push(element);
  }
  return { root, byId };
}

function ownFilterSteps({ name, attributes }: Element): number {
  if (MULTIPLIERS.has(attributes.get('attributeName') ?? '')) return Infinity;
  if (!/^fe[A-Z]/.test(name)) return sum([...attributes.values()].map(blursIn));
  return [...MULTIPLIERS].reduce((steps, [key, power]) => {
    const numbers = (attributes.get(key) ?? '').split(/[\s,]+/, 2).map((text) => parseFloat(text) || 1);
    return steps * Math.max(1, ...numbers) ** power;
  }, 1);
}

function innerWork(uri: string, depth: number): Work {
  const bytes = depth < DEEPEST && /^data:/i.test(uri) ? bytesOfDataUrl(uri) : undefined;
  // In another encoding than UTF-8, the browser would find tags that were not counted.
  return bytes && !bytes.includes(0) ? workOf(new TextDecoder().decode(bytes), depth + 1) : ENDLESS;
}

function workOf(svg: string, depth: number): Work {
  const sheet = unescaped(svg.replace(TAG, (tag) => (tag.startsWith('<![') ? tag.slice(9, -3) : '')));
  if (svg.includes('<!ENTITY') || hasInnerSvg(sheet)) return ENDLESS;
  const { root, byId } = treeOf(svg);
  const namedIn = (text: string) => urlsIn(text).flatMap((id) => byId.get(id) ?? []);
  const rulesByClass = new Map<string, string>();
  // What a style sheet says outside those rules could apply to any element, so the worst is assumed.
  const general = sheet.replace(CLASS_RULE, (_, name: string, rule: string) => {
    rulesByClass.set(name, (rulesByClass.get(name) ?? '') + rule);
    return '';
  });

  const works = new Map<Element, Work>();
  const stepsByRules = new Map<string, number>();
  function filterStepsIn(rules = ''): number {
    if (!stepsByRules.has(rules)) {
      const filters = namedIn(rules).filter(({ name }) => name === 'filter');
      stepsByRules.set(rules, blursIn(rules) + sum(filters.map((filter) => workFor(filter).filterSteps)));
    }
    return stepsByRules.get(rules)!;
  }

  function workFor(element: Element): Work {
    if (works.has(element)) return works.get(element)!;
    works.set(element, ENDLESS);
    const parts = element.children.map(workFor);
    for (const [key, value] of element.attributes) {
      const linked = key.endsWith('href') && value.startsWith('#') ? byId.get(value.slice(1)) : undefined;
      if (hasInnerSvg(value)) parts.push(innerWork(value, depth));
      else for (const other of linked ? [linked] : namedIn(value)) parts.push(workFor(other));
    }
    const classes = element.attributes.get('class')?.split(/\s+/) ?? [];
    const styled = sum(classes.map((name) => filterStepsIn(rulesByClass.get(name))));
    works.set(element, {
      elements: 1 + sum(parts.map(({ elements }) => elements)),
      filterSteps: ownFilterSteps(element) + styled + sum(parts.map(({ filterSteps }) => filterSteps)),
    });
    return works.get(element)!;
  }

  const repeated = [...new Set(namedIn(sheet))].filter(({ name }) => REPEATED.test(name));
  const times = repeated.reduce((product, element) => product * Math.max(workFor(element).elements - 1, 1), 1);
  const { elements, filterSteps } = workFor(root);
  if (elements * times === Infinity) return ENDLESS;
  return {
    elements: times * (elements - 1),
    filterSteps: times * (filterSteps + filterStepsIn(general) * elements),
  };
}

/** Infinite if it refers to itself, or declares entities, which could hide anything. */
export function drawnElements(svg: string): number {
  const { elements, filterSteps } = workOf(svg, 0);
  return elements + ELEMENTS_PER_FILTER_STEP * filterSteps;
}
