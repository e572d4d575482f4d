// Writes version 3 of GGUF, the model file that llama.cpp and Ollama load.

const TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const ALIGNMENT = 32;
const FLOAT32_TENSOR = 0;

export interface Value {
  type: number;
  bytes: Buffer;
}

/** A list of rows, or one row. */
export type Tensor = number[][] | number[];

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const floats = (values: number[]) => Buffer.from(Float32Array.from(values).buffer);
const sized = (text: string) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const aligned = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

export const uint32 = (value: number): Value => ({ type: TYPE.uint32, bytes: u32(value) });
export const int32 = (value: number): Value => ({ type: TYPE.int32, bytes: u32(value) });
export const float32 = (value: number): Value => ({ type: TYPE.float32, bytes: floats([value]) });
export const bool = (value: boolean): Value => ({ type: TYPE.bool, bytes: Buffer.of(Number(value)) });
export const string = (value: string): Value => ({ type: TYPE.string, bytes: sized(value) });
export const array = (items: Value[]): Value => ({
  type: TYPE.array,
  bytes: Buffer.concat([u32(items[0]?.type ?? 0), u64(items.length), ...items.map(({ bytes }) => bytes)]),
});

export function encodeGguf(metadata: Record<string, Value>, tensors: Record<string, Tensor>): Buffer {
  const head = [
    Buffer.from("GGUF"),
    u32(3),
    u64(Object.keys(tensors).length),
    u64(Object.keys(metadata).length),
  ];
  for (const [key, { type, bytes }] of Object.entries(metadata)) head.push(sized(key), u32(type), bytes);

  let data = Buffer.alloc(0);
  for (const [name, tensor] of Object.entries(tensors)) {
    const shape = Array.isArray(tensor[0]) ? [tensor[0].length, tensor.length] : [tensor.length];
    head.push(sized(name), u32(shape.length), ...shape.map(u64), u32(FLOAT32_TENSOR), u64(data.length));
    data = Buffer.concat([data, aligned(floats(tensor.flat()))]);
  }
  return Buffer.concat([aligned(Buffer.concat(head)), data]);
}
