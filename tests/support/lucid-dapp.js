// A dApp on Lucid Evolution. It has no server: but for the protocol's parameters, all that it knows is the wallet's word.
import { Lucid, PROTOCOL_PARAMETERS_DEFAULT } from '@lucid-evolution/lucid';

export async function connect({ minFeeA, minFeeB, maxTxSize }) {
  const getProtocolParameters = async () => ({ ...PROTOCOL_PARAMETERS_DEFAULT, minFeeA, minFeeB, maxTxSize });
  const lucid = await Lucid({ getProtocolParameters }, 'Preview');
  lucid.selectWallet.fromAPI(await window.cardano.perdix.enable());
  return lucid;
}
