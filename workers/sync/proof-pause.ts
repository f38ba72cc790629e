// Whether the user has paused the proof of the running sync.
import { Observable } from '../base/observable';

export class ProofPause extends Observable<{ paused: boolean }> {
  constructor() {
    super({ paused: false });
  }

  turn(paused: boolean): void {
    this.set({ paused });
  }
}
