// What the engine's settings may be.
export const MAX_THREADS = 64;

/** In MiB. The most is all that a 32-bit pointer can reach. */
export const MIN_MEMORY = 256;
export const MAX_MEMORY = 4096;
