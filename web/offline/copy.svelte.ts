// The page's side of the service worker. A new version installs beside the running one, and takes over only when the
// user says so or every tab is closed: a page never runs with another version's workers or WASM.
import { activated, WORKER_URL } from './isolation';

export class OfflineCopy {
  /** Whether the app would load with its host gone. */
  ready = $state(false);
  #update = $state.raw<ServiceWorker | null>(null);

  get hasUpdate(): boolean {
    return this.#update !== null;
  }

  /** Where a browser refuses service workers, the page still works and `ready` stays false. */
  async keep(): Promise<void> {
    if (!('serviceWorker' in navigator)) return;
    const workers = navigator.serviceWorker;
    workers.addEventListener('controllerchange', () => location.reload());
    void workers.ready.then((registration) => {
      this.ready = true;
      this.#watch(registration);
    });
    await workers.register(WORKER_URL).catch(() => null);
  }

  applyUpdate(): void {
    this.#update?.postMessage('take over');
    // On a first visit the page has no controller that could change.
    if (!navigator.serviceWorker.controller) void activated(this.#update).then(() => location.reload());
  }

  #watch(registration: ServiceWorkerRegistration): void {
    const look = () => {
      this.#update = registration.waiting;
      registration.installing?.addEventListener('statechange', look, { once: true });
    };
    registration.addEventListener('updatefound', look);
    look();
  }
}
