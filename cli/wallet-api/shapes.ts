// The small values of cardano-wallet's replies: quantities, assets, slots and epochs.
import { momentOf } from '../../workers/client';
import type { Amount, Assets, ChainParameters, Ratio } from '../../workers/protocol';

export const quantity = <Count>(count: Count, unit: string) => ({ quantity: count, unit });
export const lovelace = (amount: Amount | bigint) => quantity(BigInt(amount), 'lovelace');

export const fractionOf = ({ numerator, denominator }: Ratio) => Number(numerator) / Number(denominator);
/** To two places. */
export const percent = (fraction: number) => quantity(Math.round(fraction * 10_000) / 100, 'percent');

export const timeText = (time: number) => new Date(time).toISOString().replace('.000', '');

export function assetId(asset: string) {
  const [policy, name] = asset.split('.');
  return { policy_id: policy, asset_name: name };
}

export const assetList = (assets: Assets) =>
  Object.keys(assets)
    .sort()
    .map((asset) => ({ ...assetId(asset), quantity: BigInt(assets[asset]!) }));

function firstSlotOf(number: number, { eras, epoch }: ChainParameters): number {
  const at = eras.findLastIndex((era) => era.epoch <= number);
  const [era, next] = [eras[at], eras[at + 1]];
  if (!era || !next) return epoch.firstSlot + (number - epoch.number) * epoch.slots;
  return era.firstSlot + ((number - era.epoch) * (next.firstSlot - era.firstSlot)) / (next.epoch - era.epoch);
}

/** For a time in the tip's era. */
export const slotAt = (time: number, { epoch }: ChainParameters) =>
  epoch.firstSlot + Math.floor((time - epoch.startTime) / epoch.slotMs);

/** By the clock, or the tip's if the clock is behind it. */
export const presentSlot = (parameters: ChainParameters) =>
  Math.max(slotAt(Date.now(), parameters), parameters.tip?.slot ?? 0);

export function epochInfo(epoch: number, parameters: ChainParameters) {
  return { epoch_number: epoch, epoch_start_time: timeText(momentOf(firstSlotOf(epoch, parameters), parameters).time) };
}

export function slotReference(slot: number, parameters: ChainParameters) {
  const { time, epoch } = momentOf(slot, parameters);
  const withinEpoch = slot - firstSlotOf(epoch, parameters);
  return { absolute_slot_number: slot, epoch_number: epoch, slot_number: withinEpoch, time: timeText(time) };
}

/** Before the first block, slot and height are zero. */
export function blockReference(block: { slot: number; height: number } | null, parameters: ChainParameters) {
  return { ...slotReference(block?.slot ?? 0, parameters), height: quantity(block?.height ?? 0, 'block') };
}
