import {
  BufferTarget,
  EncodedAudioPacketSource,
  EncodedPacket,
  Mp4OutputFormat,
  OggOutputFormat,
  Output,
  WebMOutputFormat,
} from "mediabunny";

const CONTAINERS = { ogg: OggOutputFormat, webm: WebMOutputFormat, m4a: Mp4OutputFormat };
/** One channel at 48 kHz. */
const OPUS_HEAD = Buffer.concat([Buffer.from("OpusHead"), Buffer.from("0101000080bb0000000000", "hex")]);
/** Five silent frames of 20 ms. */
const TENTH_OF_A_SECOND = Buffer.from(`fb05${"fffe".repeat(5)}`, "hex");

/** Silence in Opus, the codec of Discord's and Telegram's voice messages. */
export async function opus(seconds: number, container: keyof typeof CONTAINERS = "ogg") {
  const output = new Output({ format: new CONTAINERS[container](), target: new BufferTarget() });
  const source = new EncodedAudioPacketSource("opus");
  output.addAudioTrack(source);
  await output.start();
  const decoderConfig = { codec: "opus", numberOfChannels: 1, sampleRate: 48_000, description: OPUS_HEAD };
  for (let tenth = 0; tenth < seconds * 10; tenth++)
    await source.add(new EncodedPacket(TENTH_OF_A_SECOND, "key", tenth / 10, 0.1), { decoderConfig });
  await output.finalize();
  return Buffer.from(output.target.buffer as ArrayBuffer);
}

/** Silent frames of 72 ms, with no header that states a length. */
export function mp3(seconds: number) {
  const frame = Buffer.concat([Buffer.from("ffe318c0", "hex"), Buffer.alloc(68)]);
  return Buffer.concat(Array(Math.floor(seconds / 0.072)).fill(frame));
}
