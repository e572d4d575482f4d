// The protobuf frames of Feishu's long connection.
export interface Frame {
  /** 0 for ping and pong, 1 for an event and its answer. */
  method: number;
  headers: Record<string, string>;
  payload: Buffer;
}

const varint = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
const number = (field: number, value: number) => Buffer.from([field << 3, ...varint(value)]);
const bytes = (field: number, value: Buffer) =>
  Buffer.concat([Buffer.from([(field << 3) | 2, ...varint(value.length)]), value]);

export function encodeFrame({ method, headers, payload }: Frame) {
  const pairs = Object.entries(headers).map(([key, value]) =>
    bytes(5, Buffer.concat([bytes(1, Buffer.from(key)), bytes(2, Buffer.from(value))])),
  );
  return Buffer.concat([
    number(1, 0),
    number(2, 0),
    number(3, 1),
    number(4, method),
    ...pairs,
    bytes(8, payload),
  ]);
}

function* fieldsOf(buffer: Buffer): Generator<[field: number, value: number, content: Buffer]> {
  let at = 0;
  const read = (): number => {
    const byte = buffer[at++] ?? 0;
    return byte < 128 ? byte : (byte & 127) + 128 * read();
  };
  while (at < buffer.length) {
    const [tag, value] = [read(), read()];
    const length = (tag & 7) === 2 ? value : 0;
    at += length;
    yield [tag >> 3, value, buffer.subarray(at - length, at)];
  }
}

export function decodeFrame(buffer: Buffer) {
  const frame: Frame = { method: 0, headers: {}, payload: Buffer.alloc(0) };
  for (const [field, value, content] of fieldsOf(buffer)) {
    if (field === 4) frame.method = value;
    if (field === 8) frame.payload = content;
    if (field !== 5) continue;
    const [key = "", text = ""] = [...fieldsOf(content)].map(([, , part]) => part.toString());
    frame.headers[key] = text;
  }
  return frame;
}
