export function concatenate(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  return bytes;
}

/** Fails, and cancels the stream, as soon as it has given more than `limit` bytes. */
export function atMost(stream: ReadableStream<Uint8Array>, limit: number): ReadableStream<Uint8Array> {
  let length = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, out) {
      length += piece.length;
      if (length > limit) throw new Error(`it is over the limit of ${limit} bytes`);
      out.enqueue(piece);
    },
  });
  return stream.pipeThrough(counter);
}

export async function readAtMost(stream: ReadableStream<Uint8Array>, limit: number): Promise<Uint8Array> {
  const [reader, pieces] = [atMost(stream, limit).getReader(), [] as Uint8Array[]];
  for (let next = await reader.read(); !next.done; next = await reader.read()) pieces.push(next.value);
  return concatenate(pieces);
}
