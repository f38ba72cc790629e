// Addresses that a thief might grind. No key is needed for one, since nobody in a test spends from it.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { bech32 } from '@scure/base';

/** Another payee, whose address has the same first `bytes` bytes and the same last `characters` characters. */
export function lookalikeOf(address, { bytes = 3, characters = 3 } = {}) {
  const forged = Buffer.from(CSL.Address.from_bech32(address).to_bytes()).fill(7, bytes);
  for (let attempt = 0; ; attempt++) {
    forged.writeUInt32BE(attempt, 20);
    const text = bech32.encode('addr_test', bech32.toWords(forged), false);
    if (text.endsWith(address.slice(address.length - characters))) return text;
  }
}
