// Every bundle has this in place of the package pbkdf2 (see vite.config.ts), which would bring Node's streams into a page.
// @cardano-sdk/crypto imports it only to make a master key from a phrase, which master-key.ts does here.

export function pbkdf2Sync(): never {
  throw new Error('Master keys are made by master-key.ts.');
}
