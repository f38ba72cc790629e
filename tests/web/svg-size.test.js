import { expect, test } from 'vitest';
import { outsideUrl } from '../../web/lib/pictures';
import { drawnElements } from '../../web/lib/svg-size';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');
const doubling = (href) => times(20, (n) => `<g id="a${n + 1}">${`<use ${href}a${n}"/>`.repeat(2)}</g>`);

test.each([
  ['<svg><g><path d="M0 0"/><!-- <a/> --><text>a > b</text></g></svg>', 4],
  ['<svg><g id="a"><path/></g><use href="#a"/><use href="#none"/></svg>', 7],
  ['<svg><style>.a{fill:url(#g)}</style><linearGradient id="g"><stop/><stop/></linearGradient></svg>', 5],
])('%s draws %i elements', (svg, count) => expect(drawnElements(svg)).toBe(count));

test.each([
  ['uses of uses', doubling('href="#')],
  ['the same with escapes', doubling('xlink:href="&#35;')],
  [
    'patterns of patterns',
    times(20, (n) => `<pattern id="a${n + 1}">${`<path fill="url(#a${n})"/>`.repeat(2)}</pattern>`),
  ],
  [
    'the same through a style sheet',
    times(
      20,
      (n) =>
        `<style>.c${n}{fill:url(#a${n})}</style><pattern id="a${n}">${`<path class="c${n + 1}"/>`.repeat(2)}</pattern>`,
    ),
  ],
  ['a circle of references', '<g id="a"><use href="#a"/></g>'],
  ['entities', '<!ENTITY a "b">'],
])('%s count as over a million', (_, inside) => expect(drawnElements(`<svg>${inside}</svg>`)).toBeGreaterThan(1e6));

const filtered = (steps, uses = 1) => `<filter id="f">${steps}</filter>${'<path filter="url(#f)"/>'.repeat(uses)}`;
const [BLUR, PATHS] = ['<feGaussianBlur stdDeviation="40"/>', '<path/>'.repeat(400)];
const inside = (svg) => `<image href="data:image/svg+xml;base64,${btoa(`<svg>${svg}</svg>`)}"/>`;

test.each([
  ['a filter of many steps', filtered(BLUR.repeat(400))],
  ['a filter on many shapes', filtered(BLUR, 400)],
  ['a filter that a style sheet puts on them', `<style>path{filter:url(#f)}</style>${filtered(BLUR, 0)}${PATHS}`],
  ['a class’s blur', `<style>.a{filter:blur(9px)}</style>${'<path class="b a"/>'.repeat(400)}`],
  ['a style sheet’s blur', `<style><![CDATA[path{filter:blur(9px)}]]></style>${PATHS}`],
  ['the same with escapes', `<style>path{filter:\\62 l\\ur(9px)}</style>${PATHS}`],
  ['many shadows', `<path style="filter:${'drop-shadow(0 0 9px)'.repeat(400)}"/>`],
  ['noise of many octaves', filtered('<feTurbulence numOctaves="1e3"/>')],
  ['a wide dilation', filtered('<s:feMorphology radius="1 900"/>')],
  ['a large matrix', filtered('<feConvolveMatrix order="60"/>')],
  [
    'a radius that is animated',
    filtered('<feMorphology radius="1"><set attributeName="radius" to="900"/></feMorphology>'),
  ],
  ['a picture within it that has those', inside(filtered(BLUR, 400))],
  ['a picture within it that has uses of uses', inside(inside(doubling('href="#')))],
])('%s is too much to draw', (_, svg) => expect(drawnElements(`<svg>${svg}</svg>`)).toBeGreaterThan(50_000));

test.each([
  ['a few shadows', filtered(`${BLUR}<feOffset dx="2"/><feMerge><feMergeNode/></feMerge>`, 10) + PATHS],
  ['grain', filtered('<feTurbulence numOctaves="4"/><feDisplacementMap/><feMorphology radius="2"/>')],
  ['a style sheet’s glow on a few shapes', `<style>g{filter:blur(2px)}</style>${'<path/>'.repeat(40)}`],
  [
    'a class’s glow on one group',
    `<style>.a{fill:red} .b{filter:url(#f)}</style>${filtered(BLUR, 0)}<g class="b">${PATHS}</g>`,
  ],
  ['pictures within it', `${inside(PATHS)}<image href="data:image/png;base64,iVBORw0KGgo="/>`],
])('%s is drawn', (_, svg) => expect(drawnElements(`<svg>${svg}</svg>`)).toBeLessThan(50_000));

test.each([
  ['ipfs://Qm1/a.png', 'https://gateway.test/ipfs', 'https://gateway.test/ipfs/Qm1/a.png'],
  ['ipfs://ipfs/Qm1', ' https://gateway.test/ipfs/ ', 'https://gateway.test/ipfs/Qm1'],
  ['ar://id', 'https://gateway.test', 'https://gateway.test/id'],
  ['ipfs://Qm1', 'gateway', undefined],
  ['https://known.test@other.test/a', '', undefined],
])('%s through %j is asked for at %s', (uri, gateway, url) => expect(outsideUrl(uri, gateway)?.href).toBe(url));
