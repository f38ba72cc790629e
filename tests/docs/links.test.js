// The manual's links, and the paths of its pages where the source names them.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const exists = (path) => existsSync(join(root, path));
const read = (path) => readFileSync(join(root, path), 'utf8');
const files = execFileSync('git', ['ls-files', '--cached', '--others', '--exclude-standard'], { cwd: root })
  .toString()
  .split('\n')
  .filter(exists);
const pages = files.filter((file) => file.endsWith('.md'));

const withoutCodeBlocks = (markdown) => markdown.replace(/^```.*?^```/gms, '');

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(markdown) {
  const headings = [...withoutCodeBlocks(markdown).matchAll(/^#+ (.*)$/gm)].map(([, text]) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-'));
}

/** Each relative link, with the file and the anchor to which it leads. */
function linksOf(page, markdown = read(page)) {
  return [...withoutCodeBlocks(markdown).matchAll(/\]\((?!\w+:)(([^)#]*)#?([^)]*))\)/g)].map(
    ([, link, path, anchor]) => ({ link, file: path ? join(dirname(page), path) : page, anchor }),
  );
}

const isBroken = ({ file, anchor }) => !exists(file) || (anchor !== '' && !anchorsOf(read(file)).includes(anchor));

test('a missing file and a missing heading count as broken', () => {
  const links = linksOf('README.md', '[a](LICENSE) [b](#limits) [c](https://a.example) [d](none.md) [e](#none)');
  expect(links.filter(isBroken).map(({ link }) => link)).toEqual(['none.md', '#none']);
});

test('every relative link leads to a file, and to a heading if it names one', () => {
  const broken = pages.flatMap((page) => linksOf(page).flatMap((it) => (isBroken(it) ? `${page}: ${it.link}` : [])));
  expect(broken).toEqual([]);
});

test('every page and picture of the manual is linked from another page', () => {
  const linked = pages.flatMap((page) => linksOf(page).flatMap(({ file }) => (file === page ? [] : file)));
  const manual = files.filter((file) => file.startsWith('docs/'));
  expect(manual).not.toEqual([]);
  expect(manual.filter((file) => !linked.includes(file))).toEqual([]);
});

test('every page that the source names exists', () => {
  const sources = files.filter((file) => /\.(m?js|ts|svelte|css|html|[ch]pp|txt|cmake|json)$/.test(file));
  const named = sources.flatMap((file) =>
    [...read(file).matchAll(/(?<![\w-]\/)\bdocs\/[\w/-]+\.(md|png)/g)].map(([path]) => ({ file, path })),
  );
  expect(named).not.toEqual([]);
  expect(named.filter(({ path }) => !exists(path))).toEqual([]);
});
