// CIP-95 has an error of its own for the certificates that Conway abolished. The engine cannot describe a transaction
// that has one, since it is no transaction of that era, so they are looked for here. This can only refuse a request:
// nothing that a prompt shows rests on it.
import { fieldsOf, integerOf, itemsOf } from '../wallet/raw-cbor';
import { partsOfTransaction } from '../wallet/transaction-bytes';

const CERTIFICATES_FIELD = 4;
/** Genesis key delegations and instant rewards. */
const DEPRECATED_KINDS = [5n, 6n];

export function hasDeprecatedCertificate(cbor: string): boolean {
  try {
    const certificates = itemsOf(fieldsOf(partsOfTransaction(cbor)[0]).get(CERTIFICATES_FIELD));
    return certificates.some((certificate) => DEPRECATED_KINDS.includes(integerOf(itemsOf(certificate)[0]!)));
  } catch {
    // The engine will say what is wrong with these bytes.
    return false;
  }
}
