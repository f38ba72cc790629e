// A trial is one sync of a bulk chain, and what is then asked of its store. The command gives each a new browser, so
// that the renderer's peak memory is the trial's own. In a browser that a person opened, it runs in the page.
import { busyWalletTrial } from './busy-wallet';
import { headStartTrial } from './head-start';
import { stateTrial } from './state';
import { trafficTrial } from './traffic';
import { walletTrial } from './wallet';

const TRIALS = {
  state: stateTrial,
  traffic: trafficTrial,
  wallet: walletTrial,
  headStart: headStartTrial,
  busyWallet: busyWalletTrial,
};

type Trials = typeof TRIALS;
export type TrialResult<Name extends keyof Trials> = Awaited<ReturnType<Trials[Name]>>;

export interface TrialRequest {
  name: keyof Trials;
  input: unknown;
}

export const performTrial = ({ name, input }: TrialRequest): Promise<unknown> => TRIALS[name](input as never);

export const runTrial = <Name extends keyof Trials>(name: Name, input: Parameters<Trials[Name]>[0]) =>
  (globalThis.perdixApart ?? performTrial)({ name, input }) as Promise<TrialResult<Name>>;
