/** 128 by 64 pixels, red on the left and blue on the right. Made with libheif's encoder. */
const HEIC = Buffer.from(
  "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAUJtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAAA5waXRtAAAAAAABAAAAImlsb2MAAAAAREAAAQABAAAAAAFmAAEAAAAAAAAAJAAAACNpaW5mAAAAAAABAAAAFWluZmUCAAAAAAEAAGh2YzEAAAAAwmlwcnAAAACkaXBjbwAAAHhodmNDAQNwAAAAAAAAAAAAHvAA/P34+AAADwMgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQCEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoBAgQWW6kkprm4EBAwIAAAMAAgAAAwACECIAAQAHRAHBcrAiQAAAABRpc3BlAAAAAAAAAIAAAABAAAAAEHBpeGkAAAAAAwgICAAAABZpcG1hAAAAAAAAAAEAAQOBAoMAAAAsbWRhdAAAACAoAa8EGPx5OOv/+llP31AXbAxHA3i/9a873VS/qOtQhw==",
  "base64",
);

/** Phones store a photo as the sensor saw it, with the quarter turns to the left that make it upright. */
export function heic(quarterTurns = 0): Buffer {
  const turn = Buffer.from([0, 0, 0, 9, ...Buffer.from("irot"), quarterTurns]);
  const [ipma, mdat] = ["ipma", "mdat"].map((name) => HEIC.indexOf(name) - 4);
  // The turn is a fourth property, which the image then names.
  const file = Buffer.concat([
    HEIC.subarray(0, ipma),
    turn,
    HEIC.subarray(ipma, mdat),
    Buffer.of(0x84),
    HEIC.subarray(mdat),
  ]);
  const grow = (box: string, offset: number, by: number) => {
    const at = file.indexOf(box) + offset;
    file.writeUInt32BE(file.readUInt32BE(at) + by, at);
  };
  for (const [box, by] of Object.entries({ meta: 10, iprp: 10, ipco: 9, ipma: 1 })) grow(box, -4, by);
  grow("ipma", 11, 1);
  grow("iloc", 16, 10);
  return file;
}

/** The file's first two rows are red and blue. A negative height runs downward. Missing rows are left out. */
export function bmp(height = 2, width = 4): Buffer {
  const header = Buffer.alloc(54);
  header.write("BM");
  for (const [offset, value] of [
    [2, 54 + 6 * width],
    [10, 54],
    [14, 40],
    [18, width],
    [22, height],
    [26, 1 + (24 << 16)],
  ] as const) {
    header.writeInt32LE(value, offset);
  }
  return Buffer.concat([header, Buffer.from("0000ff".repeat(width) + "ff0000".repeat(width), "hex")]);
}
