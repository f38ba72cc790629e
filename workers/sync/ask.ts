// What is asked of all sources at once, outside a sync: how large their chain is, and to take a transaction.
import { PerdixError, type SourceFailure } from '../base/errors';
import type { ChainSize, Submitted } from './sync-api';
import type { SubmitAnswer } from '../sources/mirror/submit';
import { Unreachable, type NamedSource, type Source } from '../sources/source';
import { scoped } from '../sources/waiting';
import { headStartsOf, oneOfEachKind } from '../start/offers';
import { failureOf, jointFailure } from './failures';
import { patiently } from './patience';

/** How long the rest are waited for, once one source has answered well. */
const LATE_MS = 3000;

/** In the order of the sources. */
async function askAll<Answer>(
  sources: NamedSource[],
  ask: (source: Source, signal: AbortSignal) => Promise<Answer>,
  signal: AbortSignal,
  describe = ({ name }: NamedSource, thrown: unknown) => failureOf(name, thrown),
) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const outcomes = await scoped(signal, (scope) => {
    const giveUp = () => scope.abort(new Unreachable('It had not answered when another source had.'));
    async function hear({ source }: NamedSource) {
      const answer = await ask(source, scope.signal);
      timer ??= setTimeout(giveUp, LATE_MS);
      return answer;
    }
    return Promise.allSettled(sources.map(hear));
  }).finally(() => clearTimeout(timer));

  const answers: { name: string; answer: Answer }[] = [];
  const failures: SourceFailure[] = [];
  sources.forEach((source, index) => {
    const outcome = outcomes[index];
    if (outcome?.status === 'fulfilled') answers.push({ name: source.name, answer: outcome.value });
    else failures.push(describe(source, outcome?.reason));
  });
  return { answers, failures };
}

type Sizes = Pick<ChainSize, 'rawBytes' | 'packedBytes' | 'witnessBytes'>;

const NOTHING: Sizes = { rawBytes: 0, packedBytes: 0 };
const bySize = (a: Sizes, b: Sizes) => a.rawBytes - b.rawBytes;
const membersOf = ({ members = new Map() }: Source): Source[] => [...members.values()];

/** A source that starts last, such as a relay, lists only a stretch of its chain, and has to download it for that. */
function listingWhole<Item>(items: Item[], sourceOf: (item: Item) => Source): Item[] {
  const early = items.filter((item) => !sourceOf(item).startsLast && !sourceOf(item).sendsOnly);
  return early.length > 0 ? early : items;
}

/** A group has its largest chain from genesis, and its largest that starts later. */
async function measure(source: Source, signal: AbortSignal): Promise<Sizes> {
  const chunks = await patiently(() => source.list(signal, undefined, async () => []), { signal });
  const total = (field: 'size' | 'rawSize' | 'witnessesSize') =>
    Math.round(chunks.reduce((sum, chunk) => sum + (chunk[field] ?? 0), 0));
  const witnessBytes = total('witnessesSize');
  if (!source.members)
    return { rawBytes: total('rawSize'), packedBytes: total('size'), ...(witnessBytes > 0 && { witnessBytes }) };

  const members = listingWhole(membersOf(source), (member) => member).map((member) => ({ name: '', source: member }));
  const measureOne = async (member: Source, stop: AbortSignal) => ({ ...(await measure(member, stop)), member });
  const { answers, failures } = await askAll(members, measureOne, signal);
  const sizes = answers.map(({ answer }) => answer).sort(bySize);
  const [start, rest = NOTHING] = [false, true].map((late) => sizes.findLast(({ member }) => !!member.from === late));
  if (!start) throw new Unreachable(failures[0]?.message ?? 'It has no chain that starts at genesis.');
  return { rawBytes: start.rawBytes + rest.rawBytes, packedBytes: start.packedBytes + rest.packedBytes };
}

export async function chainSize(sources: NamedSource[], signal: AbortSignal): Promise<ChainSize> {
  const { answers, failures } = await askAll(
    listingWhole(sources, ({ source }) => source),
    measure,
    signal,
  );
  const middle = answers.map(({ answer }) => answer).sort(bySize)[answers.length >> 1];
  if (!middle) throw jointFailure(failures);
  const answered = sources.filter(({ name }) => answers.some((answer) => answer.name === name));
  const offers = await askAll(answered, headStartsOf, signal);
  return { ...middle, headStarts: oneOfEachKind(offers.answers.flatMap(({ answer }) => answer)), failures };
}

async function takesTransactions(source: Source, signal: AbortSignal): Promise<boolean> {
  if (await (source.canSubmit?.(signal) ?? source.submit !== undefined)) return true;
  if (!('members' in source)) return false;
  await source.list(signal);
  return canSubmit(
    membersOf(source).map((member) => ({ name: '', source: member })),
    signal,
  );
}

/** Whether some source says that it takes transactions. One that cannot be reached does not. */
export function canSubmit(sources: NamedSource[], signal: AbortSignal): Promise<boolean> {
  return scoped(signal, async (scope) => {
    const takes = async ({ source }: NamedSource) =>
      (await takesTransactions(source, scope.signal)) || Promise.reject();
    return Promise.any(sources.map(takes)).catch(() => false);
  });
}

/** A group that takes no transactions itself passes it to all of its members. One that takes it is enough. */
async function submitTo(
  source: Source,
  transaction: Uint8Array,
  signal: AbortSignal,
): Promise<SubmitAnswer | undefined> {
  const answer = await source.submit?.(transaction, signal);
  if (answer || !('members' in source)) return answer;
  await source.list(signal);

  let refusal: SubmitAnswer | undefined;
  let failure: unknown;
  async function send(member: Source, stop: AbortSignal) {
    const given = await submitTo(member, transaction, stop).catch((error: unknown) => void (failure ??= error));
    if (given && 'id' in given) return given;
    refusal ??= given;
    throw new Unreachable('It did not take the transaction.');
  }
  const { answers } = await askAll(
    membersOf(source).map((member) => ({ name: '', source: member })),
    send,
    signal,
  );
  if (answers.length === 0 && !refusal && failure) throw failure;
  return answers[0]?.answer ?? refusal;
}

/** The id in a source's answer is not passed on, since nothing vouches for it. */
export async function submit(sources: NamedSource[], transaction: Uint8Array, signal: AbortSignal): Promise<Submitted> {
  const refusing = new Set<Source>();
  const closed = new Set<Source>();
  async function send(source: Source, stop: AbortSignal) {
    const answer = await submitTo(source, transaction, stop);
    if (answer && 'id' in answer) return;
    (answer ? refusing : closed).add(source);
    if (!answer) throw new PerdixError('source', 'It takes no transactions.');
    const rule = answer.rule ? ` (${answer.rule})` : '';
    throw new PerdixError('input', `It refused the transaction${rule}: ${answer.reason}`);
  }
  const describe = ({ name, source }: NamedSource, thrown: unknown): SourceFailure => ({
    ...failureOf(name, thrown),
    ...(closed.has(source) && { notOffered: true }),
  });
  const { answers, failures } = await askAll(sources, send, signal, describe);
  if (answers.length > 0) return { takenBy: answers.map(({ name }) => name), failures };
  const { kind, message } = jointFailure(failures);
  throw new PerdixError(refusing.size > 0 ? 'input' : kind, message, undefined, failures);
}
