import { createSubscriber } from 'svelte/reactivity';

const everySecond = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** By this device's clock. Whatever depends on it is redrawn each second. */
export function now(): number {
  everySecond();
  return Date.now();
}
