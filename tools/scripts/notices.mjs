// The licences of others' code that a build contains, read from the very sources that went into it.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { librarySources } from './libraries.mjs';
import { SetupError } from './shell.mjs';
import { emscripten } from './toolchain.mjs';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

/** @typedef {[name: string, text: string]} Notice */

/** @param {string[]} path */
const read = (...path) => readFileSync(join(...path), 'utf8').trim();

/** @returns {string} the MIT licence, without a holder */
function mitTerms() {
  const text = read(librarySources(), 'secp256k1/COPYING');
  return text.slice(text.indexOf('Permission is hereby granted'));
}

/** @returns {Notice[]} */
function engineNotices() {
  const sources = librarySources();
  const emsdk = resolve(emscripten().toolchainFile, '../../../..');
  const system = join(emsdk, 'system/lib');
  // blst, Boost and nlohmann/json come without a licence file. Boost's licence asks for no notice in binaries.
  return [
    [
      'blst',
      'Copyright Supranational LLC. Licensed under the Apache License, Version 2.0, given in full under LLVM below.',
    ],
    ['Boost.Multiprecision', 'Distributed under the Boost Software License, Version 1.0.'],
    ['JSON for Modern C++', `Copyright (c) 2013-2025 Niels Lohmann\n\n${mitTerms()}`],
    ['libsecp256k1', read(sources, 'secp256k1/COPYING')],
    ['libsodium', read(sources, 'libsodium/LICENSE')],
    ['Zstandard', read(sources, 'zstd/LICENSE')],
    ['Emscripten', read(emsdk, 'LICENSE')],
    ['musl', read(system, 'libc/musl/COPYRIGHT')],
    ['mimalloc', read(system, 'mimalloc/LICENSE')],
    ['LLVM: libc++, libc++abi, libunwind and compiler-rt', read(system, 'libcxx/LICENSE.TXT')],
  ];
}

/** @type {[terms: RegExp, reference: string][]} */
const COMMON_TERMS = [
  [
    /TERMS AND CONDITIONS FOR USE.*END OF TERMS AND CONDITIONS/s,
    'The terms of the Apache License, Version 2.0, are given in full under LLVM above.',
  ],
  [
    /Permission is hereby granted, free of charge.*?DEALINGS\s+IN\s+THE\s+SOFTWARE\./s,
    'The terms of the MIT licence are given in full under libsecp256k1 above.',
  ],
];

/** @param {string} licence a package's, of which the terms that many share are printed only once */
const withoutCommonTerms = (licence) =>
  COMMON_TERMS.reduce((text, [terms, reference]) => text.replace(terms, reference), licence);

/**
 * @param {string} folder an npm package's
 * @returns {Notice}
 */
function packageNotice(folder) {
  const { name, version, license } = JSON.parse(read(folder, 'package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  // Some of Ledger's packages state this licence only in their package.json.
  if (files.length === 0 && license === 'Apache-2.0') {
    return [`${name} ${version}`, 'Licensed under the Apache License, Version 2.0, given in full under LLVM above.'];
  }
  if (files.length === 0) throw new SetupError(`The package ${name} is bundled, but has no licence file to pass on.`);
  return [`${name} ${version}`, files.map((file) => withoutCommonTerms(read(folder, file))).join('\n\n')];
}

/** @returns {{ page: import('vite').Plugin, worker: () => import('vite').Plugin }} for a bundle, and for its workers */
export function thirdPartyNotices() {
  /** @type {Set<string>} */
  const packages = new Set();

  /** @param {import('vite').Rolldown.OutputBundle} bundle */
  function collect(bundle) {
    for (const file of Object.values(bundle)) {
      for (const id of file.type === 'chunk' ? file.moduleIds : []) {
        const [folder] = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id) ?? [];
        if (folder && existsSync(join(folder, 'package.json'))) packages.add(folder);
      }
    }
  }

  return {
    worker: () => ({ name: 'perdix-worker-notices', generateBundle: (_, bundle) => collect(bundle) }),
    page: {
      name: 'perdix-notices',
      generateBundle(_, bundle) {
        collect(bundle);
        const notices = [...engineNotices(), ...[...packages].sort().map(packageNotice)];
        const sections = notices.map(([name, text]) => `${name}\n${'='.repeat(name.length)}\n\n${text}\n`);
        const source = ['Perdix contains this code by others.\n', ...sections].join('\n\n');
        this.emitFile({ type: 'asset', fileName: NOTICES_FILE, source });
      },
    },
  };
}
