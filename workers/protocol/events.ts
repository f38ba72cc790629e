// What the engine tells its host without being asked (engine/api/events.cpp). An event that a call causes arrives before
// that call's reply.
import * as v from 'valibot';
import type { Infer } from './schema';
import { StageProgress } from './status';
import { None } from './values';

export const EVENTS = {
  /**
   * Queries may answer differently from now on: the store was made, its tip or its level of validation has changed,
   * damage was found or mended, or it knows more or less of a watched ID's history.
   */
  committed: None,
  /**
   * How far the running sync, raise or mend has come, or null once none runs. The proof's events have
   * `proof: true` beside `event` and `data`.
   */
  progress: v.nullable(StageProgress),
};

export type Events = { [Name in keyof typeof EVENTS]: Infer<(typeof EVENTS)[Name]> };
