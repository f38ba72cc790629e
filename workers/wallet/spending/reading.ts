// What a transaction's own bytes say, whoever built it.
import type * as Library from '@dcspark/cardano-multiplatform-lib-browser';
import type { OwnOutput } from '../../account-types';
import { PerdixError } from '../../client-api';
import type { Cml } from '../cml';
import { freeing, type Keep } from './freeing';

export interface Reading {
  id: string;
  /** As `tx#index`. */
  inputs: string[];
  expiresSlot: number | null;
  /** For each output, what its address and value leave out. */
  extras: Pick<OwnOutput, 'cbor' | 'scriptSize'>[];
  /** For each certificate, whether it registers a stake key or deregisters one. */
  registrations: (boolean | undefined)[];
  withdraws: boolean;
}

export const placeOf = ({ tx, index }: { tx: string; index: number }) => `${tx}#${index}`;
export const txOf = (place: string) => place.slice(0, place.indexOf('#'));

function itemsOf<Item extends { free(): void }>(keep: Keep, list?: { len(): number; get(at: number): Item }): Item[] {
  return list ? Array.from({ length: list.len() }, (_, at) => keep(list.get(at))) : [];
}

function extrasOf(keep: Keep, output: Library.TransactionOutput): Reading['extras'][number] {
  const script = keep(output.script_ref());
  if (!script) return keep(output.datum()) ? { cbor: output.to_cbor_hex() } : {};
  const plutus = keep(script.as_plutus_v1() ?? script.as_plutus_v2() ?? script.as_plutus_v3());
  const bytes = plutus?.to_raw_bytes() ?? keep(script.as_native())!.to_cbor_bytes();
  return { cbor: output.to_cbor_hex(), scriptSize: bytes.length };
}

function registrationOf({ CertificateKind: Kind }: Cml, certificate: Library.Certificate): boolean | undefined {
  const kind = certificate.kind();
  if (kind === Kind.StakeDeregistration || kind === Kind.UnregCert) return false;
  const alone = kind === Kind.StakeRegistration || kind === Kind.RegCert;
  return alone || (kind >= Kind.StakeRegDelegCert && kind <= Kind.StakeVoteRegDelegCert) || undefined;
}

export function readTransaction(cml: Cml, cbor: string): Reading {
  return freeing((keep) => {
    let body;
    try {
      body = keep(keep(cml.Transaction.from_cbor_hex(cbor)).body());
    } catch (error) {
      throw PerdixError.from(error, 'input', 'This transaction cannot be read');
    }
    const ttl = body.ttl();
    return {
      id: keep(cml.hash_transaction(body)).to_hex(),
      inputs: itemsOf(keep, keep(body.inputs())).map((input) =>
        placeOf({ tx: keep(input.transaction_id()).to_hex(), index: Number(input.index()) }),
      ),
      expiresSlot: ttl === undefined ? null : Number(ttl),
      extras: itemsOf(keep, keep(body.outputs())).map((output) => extrasOf(keep, output)),
      registrations: itemsOf(keep, keep(body.certs())).map((certificate) => registrationOf(cml, certificate)),
      withdraws: keep(body.withdrawals()) !== undefined,
    };
  });
}
