// Prints an answer that is too long to hold in memory.

/** As fast as the reader takes them. It stops if the reader leaves, as `head` does. */
export async function printPieces(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    if (await new Promise((resolve) => process.stdout.write(piece, resolve))) return;
  }
}
