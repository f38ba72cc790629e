// The demo network's wallet (docs/reference/devnet.md). Its phrase is public, so whatever it holds anywhere is
// anybody's.

export const DEMO_PHRASE =
  'mosquito cost stove ball kind filter develop viable become razor cactus toast please borrow remember';
export const DEMO_PASSWORD = 'partridge demo';

/** A host that has this file beside its mirror says that the mirror is a demo. */
export const DEMO_FILE = 'demo.json';
export const DEMO_FILE_VERSION = 1;

/** The demo's handles are minted under this policy, whose key is public too (cli/devnet/demo/story.ts). */
export const DEMO_HANDLE_POLICY = '612c043b79ad788fb89b0870128f2ee61a548a29733271ad8685c3d0';
