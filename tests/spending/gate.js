// A source in front of the demo, which passes reads on, and treats transactions as a test tells it to.
import { buffer } from 'node:stream/consumers';
import { listen } from '../support/server.js';

/**
 * Its `mode` is one of these:
 * - `open`, or `closed` as a static host that takes no transactions;
 * - `refusing`, or `losing`, which says that it took one. Both keep it until `release` passes it on;
 * - `mute`, which passes one on and then breaks the connection;
 * - `dropping`, which is mute once, and then refuses as a node does that has the transaction already;
 * - `hanging`, which keeps one and gives no answer until `hangUp`.
 */
export async function gateTo(demo) {
  const [kept, hanging] = [[], []];
  const submit = (body) =>
    fetch(`${demo.url}submit`, { method: 'POST', headers: { 'Content-Type': 'application/cbor' }, body });

  async function handle(request, response) {
    const { mode } = gate;
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const answer = (status, fields) => response.writeHead(status).end(JSON.stringify(fields));
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
    if (request.method === 'OPTIONS') return response.end();
    if (body) gate.posted.push(body.toString('hex'));
    if (body && ['refusing', 'losing', 'hanging'].includes(mode)) {
      kept.push(body);
      if (mode === 'hanging') return hanging.push(response);
      return mode === 'refusing' ? answer(400, { reason: 'Not today.' }) : answer(202, { id: '0'.repeat(64) });
    }

    if (body && mode === 'dropping') gate.mode = 'refusing';
    const passed = await (body ? submit(body) : fetch(demo.url + request.url.slice(1), { method: request.method }));
    if (body && (mode === 'mute' || mode === 'dropping')) return response.destroy();
    if (mode === 'closed' && request.url.endsWith('manifest.json')) {
      return answer(200, { ...(await passed.json()), submit: undefined });
    }
    response.writeHead(passed.status).end(Buffer.from(await passed.arrayBuffer()));
  }
  const gate = {
    mode: 'open',
    /** Every transaction that it was given, in hex. */
    posted: [],
    /** Passes on all that it has kept, oldest first. */
    async release() {
      for (const body of kept.splice(0)) await submit(body);
    },
    /** Loses all that it has kept. */
    discard() {
      kept.length = 0;
    },
    hangUp() {
      for (const response of hanging.splice(0)) response.writeHead(504).end();
    },
    ...(await listen((request, response) => handle(request, response).catch(() => response.destroy()))),
  };
  return gate;
}
