// Cross-origin isolation on a host that cannot set headers. The service worker adds them, so a first visit installs it
// and loads the page once more.
export const WORKER_URL = './service-worker.js';

/** Set for the length of that reload, so that a page which it does not help is never reloaded again. */
const RELOADING = 'perdix-isolating';

/** False if the install fails. */
export function activated(worker: ServiceWorker | null): Promise<boolean> {
  return new Promise((resolve) => {
    const look = () => {
      if (worker?.state === 'activated') resolve(true);
      else if (!worker || worker.state === 'redundant') resolve(false);
    };
    worker?.addEventListener('statechange', look);
    look();
  });
}

/** Resolves with whether the page is being loaded again. If not, it is isolated already, or cannot be. */
export async function reloadIsolated(): Promise<boolean> {
  try {
    const reloaded = sessionStorage.getItem(RELOADING) !== null;
    sessionStorage.removeItem(RELOADING);
    // A page that came from the service worker has had the headers.
    if (crossOriginIsolated || reloaded || navigator.serviceWorker.controller) return false;
    const { active, waiting, installing } = await navigator.serviceWorker.register(WORKER_URL);
    if (!(await activated(active ?? waiting ?? installing))) return false;
    sessionStorage.setItem(RELOADING, 'yes');
    location.reload();
    return true;
  } catch {
    // This browser denies the page service workers, or storage.
    return false;
  }
}
