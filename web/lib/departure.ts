/** The way on from a screen whose work takes time. It leads nowhere if the user has gone elsewhere meanwhile. */
export interface Departure {
  go(link: string): void;
  /** In place of the screen, so that Back does not return to it. */
  replace(link: string): void;
}

/** Call before the work begins. */
export function departure(): Departure {
  const from = location.hash;
  return {
    go: (link) => void (location.hash === from && location.assign(link)),
    replace: (link) => void (location.hash === from && location.replace(link)),
  };
}
