// The offscreen document: a page without a view, which is always open. It leads the stores, follows the network that
// the user last chose, and answers sites.
import * as stores from '../../../workers/library/browser';
import { provisionalNote } from '../../../workers/client';
import { DEMO } from '../../lib/demo';
import { counted } from '../../lib/format';
import { followDemo } from '../../state/demo';
import { Networks } from '../../state/networks.svelte';
import { lagOf } from '../lag';
import { order, PORTS } from '../messages';
import { isOwn } from '../senders';
import { CollateralOffers } from './collateral-offers';
import { Prompts } from './prompts';
import { serveSite } from './site-port';
import { Sites } from './sites';

const networks = new Networks(stores);
const openPrompt = (id: string) => order({ type: 'prompt', id });
// An offer of collateral has a window of its own, so that it never holds up a request to sign.
const [prompts, offers] = [new Prompts(openPrompt), new Prompts(openPrompt)];
const sites = new Sites(networks, prompts, new CollateralOffers(offers));

const attach = (id: string, port: chrome.runtime.Port) => (offers.shows(id) ? offers : prompts).attach(id, port);

/** A page that opens tries the sync afresh, and sites would know nothing of it if this document did not too. */
function retryIfFailed() {
  const { session } = networks;
  const failed = session && ['unopened', 'failed', 'refused'].includes(session.phase) && !session.sync.running;
  if (failed) void networks.load();
}

/** For a page, which may show another network than ours. If the store does not open, the page finds out why itself. */
async function holdStore(port: chrome.runtime.Port, options: string) {
  const released = new Promise((resolve) => port.onDisconnect.addListener(resolve));
  const opening = stores.openClient(JSON.parse(options)).catch(() => null);
  if ((await Promise.race([released, opening])) !== port) port.postMessage('open');
  retryIfFailed();
  await released;
  await (await opening)?.close();
}

chrome.runtime.onConnect.addListener((port) => {
  const { name, sender = {} } = port;
  if (name === PORTS.site) serveSite(port, sites);
  else if (isOwn(sender) && name.startsWith(PORTS.prompt)) attach(name.slice(PORTS.prompt.length), port);
  else if (isOwn(sender) && name.startsWith(PORTS.store)) void holdStore(port, name.slice(PORTS.store.length));
  else port.disconnect();
});

$effect.root(() => {
  const lag = $derived(networks.session && lagOf(networks.session));
  const pending = $derived(networks.session?.wallets.pending.length ?? 0);
  const text = $derived(lag ? (networks.session?.working ? '…' : '!') : pending > 0 ? String(pending) : '');
  const state = $derived(
    lag?.message ?? (pending > 0 ? `Perdix: ${counted(pending, 'transaction')} pending` : 'Perdix'),
  );
  const title = $derived([state, provisionalNote(networks.session?.provisional) ?? []].flat().join('\n'));
  $effect(() => void order({ type: 'badge', text, title }));
  $effect(() => {
    void networks.session?.wallets.list;
    void sites.review();
  });
  $effect(() => {
    const profile = networks.session?.profile;
    if (profile?.store === DEMO) return followDemo(networks, profile, () => {});
  });
});

void networks.load();
