// Serves the benchmark on loopback: its page, its plan, the yardstick, and each chain's mirror as `perdix serve` would.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  AGGREGATOR_PATH,
  MITHRIL_PATH,
  PLAN_PATH,
  REAL_SCRIPTS_PATH,
  RELAY_PATH,
  TAIL_STEPS,
  YARDSTICK_PATH,
  type Plan,
} from '../page/plan';
import { PerdixError } from '../../../workers/base';
import { respond } from '../../../cli/serve/server';
import { answerAsAggregator, type Ancillary, type Immutables } from './aggregator';
import { measureRelay } from './relay';
import type { Tail } from './tail';
import { measureVerifyTime } from './yardstick';

/** The browser is still freeing the last sample's threads and files when it asks for the next yardstick. */
const SETTLE_MS = 150;

export interface Site {
  page: string;
  plan: Plan;
  /** Folders, by their paths in the plan. */
  mirrors: Map<string, string>;
  /** Of some of the mirrors, by the same paths. */
  tails: Map<string, Tail>;
  /** The file of blocks that the `relay` suite downloads. */
  relayRun: string;
  /** The files of the `real-scripts` suite, by name. */
  realScripts?: Map<string, Uint8Array>;
  /** The snapshot that the `head-start` suite downloads. */
  ancillary?: Ancillary;
  /** The plan's chain in Mithril's layout, for the `sync` suite. */
  immutables?: Immutables;
}

async function route(request: IncomingMessage, response: ServerResponse, site: Site) {
  const { page, plan, mirrors, tails, relayRun, ancillary, immutables } = site;
  const path = (request.url ?? '/').slice(1);
  const send = (value: unknown) =>
    response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(value));
  if (path === PLAN_PATH) return send(plan);
  if (path === YARDSTICK_PATH && request.method === 'POST') return send(await sleep(SETTLE_MS).then(measureVerifyTime));
  if (path === RELAY_PATH && request.method === 'POST') return send(await measureRelay(relayRun));
  if (path.startsWith(REAL_SCRIPTS_PATH)) {
    const file = site.realScripts?.get(path.slice(REAL_SCRIPTS_PATH.length));
    return response.writeHead(file ? 200 : 404).end(file);
  }
  for (const [prefix, archives] of Object.entries({
    [AGGREGATOR_PATH]: { ancillary },
    [MITHRIL_PATH]: { immutables },
  })) {
    if (!path.startsWith(prefix)) continue;
    return answerAsAggregator(
      response,
      `http://${request.headers.host}/${prefix}`,
      path.slice(prefix.length),
      archives,
    );
  }
  for (const [prefix, mirror] of mirrors) {
    if (!path.startsWith(prefix)) continue;
    const [file, tail] = [path.slice(prefix.length), tails.get(prefix)];
    const step = TAIL_STEPS.find((known) => known === file);
    if (tail && step && request.method === 'POST') return send((await tail[step]()) ?? null);
    const content = await tail?.read(file);
    if (content !== undefined) return response.writeHead(200, { 'Cache-Control': 'no-store' }).end(content);
    request.url = `/${file}`;
    return respond(request, response, { mirror });
  }
  return respond(request, response, { app: page });
}

export async function serveBenchmark(site: Site, port: number): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    route(request, response, site).catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw PerdixError.from(error, 'input', `Could not listen on port ${port}`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
