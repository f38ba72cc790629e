// Locks deposits of each kind for account 0 of a phrase, on the demo network and with none of the wallet's code.
import * as site from '../dapp/site.js';
import { entropyOf, keyOf, rootOf } from '../vault/reference.js';

const { ADA, FEE, hashOf } = site;

/** As the demo's genesis files set them. */
export const DEPOSITS = { stake: 2n * ADA, drep: 500n * ADA, pool: 500n * ADA, proposal: 1000n * ADA };

export function depositor(demo, phrase) {
  const root = rootOf(entropyOf(phrase));
  const [payment, stake, drep] = [0, 2, 3].map((role) => keyOf(root, 0, { purpose: 1852, role, index: 0 }));
  const address = site.baseAddress(hashOf(payment), hashOf(stake));
  const rewards = site.rewardAddress(hashOf(stake));

  async function lock(deposit, fields, ...signers) {
    const coin = { tx: (await demo.pay(site.textOf(address), 2000n * ADA)).id, index: 0 };
    const outputs = [[address, 2000n * ADA - deposit - FEE]];
    // A pool's margin is a tagged ratio.
    const unsigned = site.transaction({ inputs: [coin], outputs, fields }).replace(site.cbor('MARGIN'), 'd81e820104');
    const body = site.bytes(site.assemble(unsigned, 'a0', payment, ...signers));
    const headers = { 'Content-Type': 'application/cbor' };
    const response = await fetch(`${demo.url}submit`, { method: 'POST', headers, body });
    if (!response.ok) throw new Error(await response.text());
  }

  return {
    address: site.textOf(address),
    registerStake: () => lock(DEPOSITS.stake, { 4: [[7, [0, hashOf(stake)], DEPOSITS.stake]] }, stake),
    registerDRep: () => lock(DEPOSITS.drep, { 4: [[16, [0, hashOf(drep)], DEPOSITS.drep, null]] }, drep),
    retireDRep: () => lock(-DEPOSITS.drep, { 4: [[17, [0, hashOf(drep)], DEPOSITS.drep]] }, drep),
    propose: () =>
      lock(DEPOSITS.proposal, { 20: [[DEPOSITS.proposal, rewards, [6], ['https://example.com', new Uint8Array(32)]]] }),
    /** With `paying`, it registers again, to pay its rewards and its deposit to that stake key's hash. */
    registerPool(paying) {
      const terms = [0, 340n * ADA, 'MARGIN', paying ? site.rewardAddress(paying) : rewards, [], [], null];
      return lock(paying ? 0n : DEPOSITS.pool, { 4: [[3, hashOf(payment), new Uint8Array(32), ...terms]] });
    },
  };
}
