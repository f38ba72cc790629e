// A page with nothing but the browser's client API, for ../tabs.js to call.
import * as api from '../../../workers/platform/browser/client';
import { isJob } from '../../../workers/platform/browser/messages';

let client, picked;
const begun = new Map();

const told = (promise) =>
  promise.then(
    (result) => ({ result }),
    ({ kind, message, trouble, failures }) => ({ error: { kind, message, trouble, failures } }),
  );

const own = {
  open: async (options) => void (client = await api.openClient(options)),

  /** Gives the next sync this file to start from, as if the user had picked it. */
  pick: async (url) => void (picked = { from: new File([await (await fetch(url)).blob()], 'picked.snapshot') }),

  /** Makes a call and does not wait for it. A job is given a signal and listeners. */
  async begin(method, options) {
    const stop = new AbortController();
    const heard = { ended: false, progress: null, caughtUp: null };
    const controls = {
      signal: stop.signal,
      onProgress: (progress) => (heard.progress = progress),
      ...(method === 'sync' && { onCaughtUp: (result) => (heard.caughtUp = result) }),
    };
    if (picked) [options, picked] = [{ ...options, startFrom: picked }, undefined];
    const outcome = told(client[method]({ ...options, ...(isJob(method) && controls) })).finally(
      () => (heard.ended = true),
    );
    begun.set(method, { stop, heard, outcome });
  },
  heard: async (method) => begun.get(method).heard,
  stop: async (method) => begun.get(method).stop.abort(),
  async end(method) {
    const { result, error } = await begun.get(method).outcome;
    if (error) throw error;
    return result;
  },

  /** Resolves with the tip as soon as it is above `height`, or the sync has ended. */
  async commitAbove(height) {
    for (;;) {
      const tip = (await client.status())?.tip;
      if (tip?.height > height || begun.get('sync').heard.ended) return tip;
      await new Promise((resume) => setTimeout(resume, 5));
    }
  },
};

globalThis.perform = (method, args) => told((own[method] ?? api[method] ?? client[method])(...args));
