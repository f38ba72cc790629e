// Which of our TypeScript may import which, as rules for dependency-cruiser. `npm run lint` checks them.
// That workers/ is imported only through its index files is a rule in eslint.config.js, which sees Svelte's types too.

/** The folders of workers/, lowest first. Each may import only from those before it. */
const WORKERS =
  'base protocol engine network sources start sync client records names vault signer wallet dapp session platform library'.split(
    ' ',
  );

/** The top-level folders, likewise. */
const TOP = ['workers', 'web', 'cli', 'tools'];

/**
 * @param {string} parent
 * @param {string[]} layers
 */
const onlyDownwards = (parent, layers) =>
  layers.slice(0, -1).map((layer, at) => ({
    name: 'only-from-lower-layers',
    from: { path: `^${parent}${layer}/` },
    to: { path: `^${parent}(${layers.slice(at + 1).join('|')})/` },
  }));

const rules = [
  // A Svelte component may import itself, to show a tree.
  { name: 'no-circle', from: { path: '(.+)' }, to: { circular: true, pathNot: '^$1$' } },
  ...onlyDownwards('', TOP),
  ...onlyDownwards('workers/', WORKERS),
  { name: 'every-folder-is-a-layer', from: { path: `^workers/(?!(${WORKERS.join('|')})/|index\\.ts$)` }, to: {} },
  { name: 'command-without-page', from: { path: '^cli/' }, to: { path: '^web/' } },
  {
    name: 'platforms-apart',
    from: { path: '^workers/platform/(\\w+)/' },
    to: { path: '^workers/platform/', pathNot: '^workers/platform/$1/' },
  },
  {
    name: 'node-only-in-its-platform',
    from: { path: '^workers/', pathNot: '^workers/platform/node/' },
    to: { dependencyTypes: ['core'], pathNot: '^buffer$' },
  },
];

module.exports = {
  forbidden: rules.map((rule) => ({ ...rule, severity: 'error' })),
  options: { doNotFollow: { path: '^(node_modules|dist)/' }, tsPreCompilationDeps: true },
};
