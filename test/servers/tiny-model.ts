import { array, bool, encodeGguf, float32, int32, string, uint32 } from "./gguf.js";

// A one-layer Llama with a token for each byte and some pairs of letters. Its weights are seeded noise, but for the last matrix,
// which is set so that the latest token decides the next. So it has a few lines, and always says them.

/** What it says unless cued, a byte at a time. No byte may come twice. */
export const ANSWER = "OK，收到。";
/** What it says when cued to start in the middle of a character. */
export const IN_CHINESE = "收到。";
/** What it says to a tool's result. */
export const AFTER_TOOL = "Done.";
/** A member's message that ends in one of these gets a call to `calculate`, a thought first, no end, or Chinese. */
export const CUES = { call: "6*7?", think: "Think.", ramble: "Go on.", chinese: "说中文。" };

const WIDTH = 64;
const END = "<|im_end|>";
const HANDOVER = `${END}\n<|im_start|>assistant\n`;
const KIND = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

const byteToken = (byte: number) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`;
const spelled = (text: string) => [...Buffer.from(text)].map(byteToken);
const asked = (cue: string) => `${cue}\n</chat:message>${HANDOVER}`;
const call = (name: string, input: object) => [
  `<tool_call>\n{"name": "${name}", "arguments": `,
  `${JSON.stringify(input)}}\n</tool_call>`,
];

/** Each token is followed by the next. A cue and the hand-over after it are one token, and so the latest. */
const LINES = [
  [HANDOVER, ...spelled(ANSWER), END],
  [`</tool_response>${HANDOVER}`, AFTER_TOOL, END],
  [asked(CUES.call), ...call("calculate", { expression: "6*7" }), END],
  [asked(CUES.think), "<think>", "Hmm, a greeting.", "</think>", ...spelled(ANSWER), END],
  [asked(CUES.ramble), "and on, ", "and on; ", "and on, "],
  [asked(CUES.chinese), ...spelled(IN_CHINESE), END],
  // What `doctor --live` asks first.
  [`get_locker_number.${HANDOVER}`, ...call("get_locker_number", { person: "小岚" }), END],
];

/** ChatML with tools, as Qwen's models have it. llama.cpp reads Jinja, and Ollama Go's templates. */
const JINJA_TEMPLATE = `
{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}${END}
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{% if message.role == "tool" %}<tool_response>{{ message.content }}</tool_response>
{%- else %}{{ message.content or "" }}{% endif %}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}${END}
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

export const GO_TEMPLATES = {
  withTools: `{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ . }}
{{ end }}${END}
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ if eq .Role "tool" }}<tool_response>{{ .Content }}</tool_response>{{ else }}{{ .Content }}{{ end }}
{{- if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}${END}
{{ end }}<|im_start|>assistant
`,
  withoutTools: `{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}${END}
{{ end }}<|im_start|>assistant
`,
};

export function tinyModel(): Buffer {
  const kinds = new Map([
    ["<unk>", KIND.unknown],
    ["<s>", KIND.control],
    [END, KIND.control],
    ...Array.from({ length: 256 }, (_, byte) => [byteToken(byte), KIND.byte] as const),
  ]);
  // Pairs halve the prompts, and the servers' time falls with the square. The bar stands for a space.
  const letters = [..."▁aeiounrstlhdc"];
  for (const first of ["", ...letters]) for (const second of letters) kinds.set(first + second, KIND.normal);
  for (const token of LINES.flat()) if (!kinds.has(token)) kinds.set(token, KIND.userDefined);
  const tokens = [...kinds.keys()];

  let seed = 1;
  const sign = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed < 2 ** 30 ? -1 : 1;
  };
  const noise = (rows: number, size: number) =>
    Array.from({ length: rows }, () => Array.from({ length: WIDTH }, () => sign() * size));

  // Random rows are nearly at right angles, so a token scores high only after one whose row it holds.
  const embeddings = noise(tokens.length, 1);
  const output = tokens.map((token) => {
    const before = new Set(LINES.flatMap((line) => line.filter((_, at) => line[at + 1] === token)));
    const rows = embeddings.filter((_, id) => before.has(tokens[id] ?? ""));
    return Array.from({ length: WIDTH }, (_, at) => rows.reduce((sum, row) => sum + (row[at] ?? 0), 0));
  });
  const ones = Array<number>(WIDTH).fill(1);
  const layer = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];

  return encodeGguf(
    {
      "general.architecture": string("llama"),
      "general.file_type": uint32(0),
      "llama.block_count": uint32(1),
      "llama.context_length": uint32(131_072),
      "llama.embedding_length": uint32(WIDTH),
      "llama.feed_forward_length": uint32(WIDTH),
      "llama.attention.head_count": uint32(1),
      "llama.attention.head_count_kv": uint32(1),
      "llama.attention.layer_norm_rms_epsilon": float32(1e-5),
      "tokenizer.ggml.model": string("llama"),
      "tokenizer.ggml.tokens": array(tokens.map(string)),
      "tokenizer.ggml.scores": array(tokens.map(() => float32(0))),
      "tokenizer.ggml.token_type": array([...kinds.values()].map(int32)),
      "tokenizer.ggml.unknown_token_id": uint32(0),
      "tokenizer.ggml.bos_token_id": uint32(1),
      "tokenizer.ggml.eos_token_id": uint32(2),
      "tokenizer.ggml.add_space_prefix": bool(false),
      "tokenizer.chat_template": string(JINJA_TEMPLATE),
    },
    {
      "token_embd.weight": embeddings,
      "blk.0.attn_norm.weight": ones,
      "blk.0.ffn_norm.weight": ones,
      ...Object.fromEntries(layer.map((name) => [`blk.0.${name}.weight`, noise(WIDTH, 0.01)])),
      "output_norm.weight": ones,
      "output.weight": output,
    },
  );
}
