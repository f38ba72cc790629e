// What goes wrong with a relay. Each message goes on from "The relay at HOST:PORT".

/** Ends a connection. Another is tried later. */
export class RelayFailure extends Error {}

/** It was connected, and ended the connection without a word. */
export class HungUp extends RelayFailure {}

/** The relay will not talk to this network, or in these versions. */
export class HandshakeRefused extends RelayFailure {}
