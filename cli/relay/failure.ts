// What goes wrong with a relay. Each message goes on from "The relay at HOST:PORT".

/** Ends a connection. Another is tried later. */
export class RelayFailure extends Error {}

/** The relay will not talk to this network, or in these versions. */
export class HandshakeRefused extends RelayFailure {}
