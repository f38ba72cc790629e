// Large values that can be made again, such as the saved copy of an account's history.

/** Bytes by name, which several tabs or processes may have open. Failures are `PerdixError`s of the kind `storage`. */
export interface Blobs {
  read(name: string): Promise<Uint8Array | undefined>;
  /** Replaces the value whole. A crash may lose or damage it, so it needs a checksum. */
  write(name: string, bytes: Uint8Array): Promise<void>;
  /** Also of those that a crash left half written. */
  names(): Promise<string[]>;
  remove(name: string): Promise<void>;
}
