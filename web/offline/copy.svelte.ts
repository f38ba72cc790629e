// The page's side of the service worker. A new version installs beside the running one, and takes over only when the
// user says so or every tab is closed: a page never runs with another version's workers or WASM.
import { WORKER_URL } from './isolation';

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
    let controlled = workers.controller !== null;
    workers.addEventListener('controllerchange', () => {
      if (controlled) location.reload();
      controlled = true;
    });
    void workers.ready.then((registration) => {
      this.ready = true;
      this.#watch(registration);
    });
    await workers.register(WORKER_URL).catch(() => null);
  }

  applyUpdate(): void {
    this.#update?.postMessage('take over');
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
