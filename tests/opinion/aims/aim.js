// An aim is a mutation, with the rule that the Haskell ledger refuses it by, or null if it accepts it.

export const refused = (rule, name, mutate) => ({ name, rule, mutate });
export const accepted = (name, mutate) => refused(null, name, mutate);

/** Both sides of a limit. `mutate` is given how far past the limit to go: 0, and then 1. */
export const boundary = (rule, name, mutate) => [
  accepted(`${name}: at the limit`, (scene) => mutate(scene, 0)),
  refused(rule, `${name}: just past it`, (scene) => mutate(scene, 1)),
];

/** With what the rule demands, and without. `mutate` is given whether to spoil it. */
export const pair = (rule, name, mutate) => [
  accepted(`${name}: right`, (scene) => mutate(scene, false)),
  refused(rule, `${name}: wrong`, (scene) => mutate(scene, true)),
];

/** In place of a rule, where nobody foretells whether a script succeeds. The two ledgers must agree on it. */
export const EITHER = 'either';
