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

test.each([
  ['ipfs://Qm1/a.png', 'https://gateway.test/ipfs', 'https://gateway.test/ipfs/Qm1/a.png'],
  ['ipfs://ipfs/Qm1', ' https://gateway.test/ipfs/ ', 'https://gateway.test/ipfs/Qm1'],
  ['ar://id', 'https://gateway.test', 'https://gateway.test/id'],
  ['ipfs://Qm1', 'gateway', undefined],
  ['https://known.test@other.test/a', '', undefined],
])('%s through %j is asked for at %s', (uri, gateway, url) => expect(outsideUrl(uri, gateway)?.href).toBe(url));
