// Most engines in the tests live for a second, and V8 spends a third of it optimising code that will not run again. With
// this it waits until a function is really hot. `npm test -- slow` leaves V8 as users have it.
export const v8Flags = (mode = import.meta.env.MODE) => (mode === 'slow' ? [] : ['--wasm-tiering-budget=100000000']);

export const chromiumFlags = () => v8Flags().map((flag) => `--js-flags=${flag}`);
