// The documents that name the demo's pools, DReps and proposals. Their links lead nowhere: the demo's mirror has them from here.
import { hashOf } from '../../../workers/names';
import { NamesFolder, noDocuments } from '../../names/names-folder';
import { TOPICS } from './topics';

const pool = (ticker: string, name: string, description: string, site = ticker.toLowerCase()) =>
  JSON.stringify({ name, description, ticker, homepage: `https://${site}.example` });

/** In the order of the plan. The last pool imitates the third one's ticker, with a Cyrillic letter. */
export const POOL_DOCUMENTS = [
  pool('COVEY', 'Covey Pool', 'A small flock of machines in three countries, run by two friends.'),
  pool('HEDGE', 'Hedgerow Staking', 'The oldest pool of the demo, with a large pledge.'),
  pool('FIELD', 'Stubble Field', 'No margin. A tenth of our cost goes to planting hedges.'),
  pool('BARLY', 'Barley & Rye', 'A farmers’ cooperative with a server in the barn.'),
  pool('FI\u0415LD', 'Stubble Field (official)', 'The best returns, guaranteed!', 'field-official'),
];

/** CIP-119. */
const drep = (body: Record<string, string>) => JSON.stringify({ hashAlgorithm: 'blake2b-256', authors: [], body });

export const DREP_DOCUMENTS = {
  alice: drep({
    givenName: 'Alice Hawthorn',
    objectives: 'Spend the treasury slowly, and on open source.',
    motivations: 'I read every proposal, and publish my reasons.',
    qualifications: 'Twelve years as the treasurer of a farmers’ cooperative.',
  }),
  bob: drep({
    givenName: 'Bob the Beekeeper',
    objectives: 'Keep fees low, and small pools alive.',
    motivations: 'I ran a small pool myself.',
  }),
};

/** What a certificate states of a document. */
export function linkTo(document: string) {
  const hash = hashOf(document);
  return { url: `https://names.example/${hash.slice(0, 8)}.json`, hash };
}

export function publishDemoNames(folder: string): Promise<void> {
  const byHash = (documents: string[]) => new Map(documents.map((document) => [hashOf(document), document]));
  const [pools, dreps] = [byHash(POOL_DOCUMENTS), byHash(Object.values(DREP_DOCUMENTS))];
  const proposals = byHash(TOPICS.map(({ document }) => document));
  return new NamesFolder(folder, false).write({ ...noDocuments(), pools, dreps, proposals });
}
