// A source in front of the demo, which passes reads on, and treats transactions as a test tells it to.
import { buffer } from 'node:stream/consumers';
import { listen } from '../support/server.js';

/**
 * Its `mode` is `open`; `closed`, as a static host that takes no transactions; `refusing`; `losing`, which says that it
 * took one and drops it; or `mute`, which passes one on and then breaks the connection.
 */
export async function gateTo(demo) {
  async function handle(request, response) {
    const { mode } = gate;
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    const answer = (status, fields) => response.writeHead(status).end(JSON.stringify(fields));
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
    if (request.method === 'OPTIONS') return response.end();
    if (body && mode === 'refusing') return answer(400, { reason: 'Not today.' });
    if (body && mode === 'losing') return answer(202, { id: '0'.repeat(64) });

    const headers = body && { 'Content-Type': 'application/cbor' };
    const passed = await fetch(demo.url + request.url.slice(1), { method: request.method, headers, body });
    if (body && mode === 'mute') return response.destroy();
    if (mode === 'closed' && request.url.endsWith('manifest.json')) {
      return answer(200, { ...(await passed.json()), submit: undefined });
    }
    response.writeHead(passed.status).end(Buffer.from(await passed.arrayBuffer()));
  }
  const gate = {
    mode: 'open',
    ...(await listen((request, response) => handle(request, response).catch(() => response.destroy()))),
  };
  return gate;
}
