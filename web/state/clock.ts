import { createSubscriber } from 'svelte/reactivity';

/** Blocks come every 20 seconds on average, so ten minutes without one is no accident. */
const STALE_SECONDS = 600;

export interface Age {
  seconds: number;
  stale: boolean;
}

const everySecond = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** By this device's clock. Whatever shows it is redrawn each second. */
export function ageOf(tipTime: number): Age {
  everySecond();
  const seconds = (Date.now() - tipTime) / 1000;
  return { seconds, stale: seconds > STALE_SECONDS };
}
