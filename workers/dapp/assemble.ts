// A site's transaction with the wallet's witnesses added, as the site would put it together.
import { loadCml } from '../wallet/cml';
import type { Signed } from '../wallet/spending-api';
import { freeing } from '../wallet/spending/freeing';

/** Both are in hex. CML keeps the bytes of the body as they came. */
export async function assemble(cbor: string, witnesses: string): Promise<Signed> {
  const { Transaction, TransactionWitnessSet, hash_transaction } = await loadCml();
  return freeing((keep) => {
    const given = keep(Transaction.from_cbor_hex(cbor));
    const [body, all] = [keep(given.body()), keep(given.witness_set())];
    all.add_all_witnesses(keep(TransactionWitnessSet.from_cbor_hex(witnesses)));
    // The transaction takes the metadata over, and frees it.
    const signed = keep(Transaction.new(body, all, given.is_valid(), given.auxiliary_data()));
    return { id: keep(hash_transaction(body)).to_hex(), cbor: signed.to_cbor_hex() };
  });
}
