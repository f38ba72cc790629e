// perdix check-blocks, on every run of real blocks in runs.csv.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { perdix } from '../support/command.js';
import { dataPath, describeWithData, unpack } from '../support/data.js';

const CONFIGS = { mainnet: 'chains/mainnet-epoch0/config.json', preprod: 'chains/preprod-genesis/config.json' };
const WRONG_NONCE = 'ab'.repeat(32);

function readRuns() {
  const [names, ...rows] = readFileSync(dataPath('runs.csv'), 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(names.map((name, column) => [name, row[column]])));
}

describeWithData('perdix check-blocks', () => {
  describe.each(readRuns().map((run) => [run.path, run]))('%s', (path, run) => {
    function check(nonce) {
      const [file, member] = path.split(':');
      const blocks = member ? join(unpack(file), member) : dataPath(file);
      return perdix(
        'check-blocks',
        blocks,
        '--config',
        dataPath(CONFIGS[run.network]),
        ...(nonce ? ['--nonce', nonce] : []),
      );
    }
    const whole = { blocks: Number(run.blocks), transactions: Number(run.txs), tipHash: run.tip_hash, refused: [] };
    const badProof = { code: 3, json: { refused: [{ rule: expect.stringMatching(/^VRFKeyBad/) }] } };

    test('passes with the nonce of its first epoch after Byron, and if it is short fails with another', async () => {
      // The runs that cross from one epoch into the next have ten blocks in each.
      const blocksWithVrf = run.first_epoch === run.last_epoch ? whole.blocks : 10;
      const nonce = run.first_epoch_nonce || run.last_epoch_nonce;
      expect(await check(nonce)).toMatchObject({ code: 0, json: { ...whole, blocksWithVrf } });
      if (whole.blocks < 1000) expect(await check(WRONG_NONCE)).toMatchObject(badProof);
    });

    if (path.endsWith('01285.chunk')) {
      test('passes without a nonce, and claims no VRF proof', async () => {
        expect(await check()).toMatchObject({ code: 0, json: { ...whole, blocksWithVrf: 0 } });
      });
    }
  });
});
