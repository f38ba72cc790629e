// Builds a page's workers as further entries of the page's own bundle. Vite would bundle each worker by itself, with its
// own copy of every library that it shares with the page.
import { basename } from 'node:path';
import type { Plugin } from 'vite';

const QUERY = '?worker&url';
/** The id does not end with the query, which Vite's own plugin would answer. */
const PREFIX = '\0worker-entry:';

export function sharedWorkers(): Plugin {
  return {
    name: 'perdix-shared-workers',
    apply: 'build',
    enforce: 'pre',
    // Preloading a dynamic import's files takes a document, which a worker lacks.
    config: () => ({
      build: { modulePreload: { resolveDependencies: (_, files, { hostType }) => (hostType === 'html' ? files : []) } },
    }),
    async resolveId(source, importer) {
      const entry = source.endsWith(QUERY) ? await this.resolve(source.slice(0, -QUERY.length), importer) : null;
      return entry && PREFIX + entry.id;
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null;
      const entry = id.slice(PREFIX.length);
      const file = this.emitFile({ type: 'chunk', id: entry, name: basename(entry, '.ts') });
      return `export default import.meta.ROLLUP_FILE_URL_${file};`;
    },
  };
}
