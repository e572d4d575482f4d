import { type DestinationStream, type Logger, pino } from "pino";

export type { Logger };

/**
 * Errors from SDKs carry request bodies and URLs, and their messages may quote what was sent.
 * Only the type, the codes and the stack frames are kept, and the reason that a ModelError has made safe.
 */
function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const { kind, code, status, reason } = error as Partial<
    Record<"kind" | "code" | "status" | "reason", unknown>
  >;
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).split("\n");
  return {
    type: error.name,
    kind,
    code,
    status,
    reason: error.name === "ModelError" ? reason : undefined,
    at: frames
      ?.filter((line) => /^\s+at /.test(line))
      .slice(0, 5)
      .map((line) => line.trim()),
    cause: error.cause instanceof Error ? describeError(error.cause) : undefined,
  };
}

/** One line of the JSON log as a person would read it: the local time, the level, the message, then the fields. */
function readable(line: string): string {
  const { time, level, msg = "", ...fields } = JSON.parse(line);
  const show = (value: unknown): string =>
    typeof value === "string" && /^\S+$/.test(value) ? value : JSON.stringify(value);
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${show(value)}`);
  const text = `${new Date(time).toTimeString().slice(0, 8)} ${level.padEnd(5)} ${msg} ${details.join("")}`;
  // A file's or a server's name must not be able to send commands to the terminal.
  return `${text.replace(/\p{Cc}/gu, " ").trimEnd()}\n`;
}

/**
 * Writes plain lines to a terminal, and JSON to anything else.
 * Log an exception as `{ err }`. Never log what a member, a model or a tool wrote.
 */
export function createLogger(
  level: string,
  destination: DestinationStream & { isTTY?: boolean } = process.stdout,
): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label: string): object => ({ level: label }) },
      serializers: { err: describeError },
    },
    destination.isTTY ? { write: (line: string): void => destination.write(readable(line)) } : destination,
  );
}
