import { type CachePlan, CachePlanner } from "./cache.js";
import { withAlternatives } from "./catalogue.js";
import { providerMessageOf, toModelError } from "./faults.js";
import { hasImages } from "./images.js";
import {
  type Model,
  ModelError,
  type ModelRequest,
  type ModelResponse,
  type StreamListener,
} from "./model.js";
import { isOllama, ollamaSeesImages } from "./ollama.js";
import { type Quirks, quirksOf } from "./quirks.js";
import { blamesTool, ToolOffer, ToolRecord } from "./refused-tools.js";
import { idOf, type ModelSettings } from "./settings.js";
import { tidy } from "./tidy.js";
import { type Adaptation, adaptationTo } from "./workarounds.js";

/** One try at a request, with all that a protocol needs to write it and to read the response. */
export interface Attempt {
  /** It has been through `tidy`. */
  request: ModelRequest;
  settings: ModelSettings;
  /** "provider/name". */
  model: string;
  quirks: Quirks;
  cache: CachePlan;
  listener: StreamListener;
}

/** What each protocol implements. It may throw its SDK's errors. */
type Send = (attempt: Attempt) => Promise<ModelResponse>;

/** When a provider rejects a request, which costs nothing, changes it and tries again. Changes last until a restart. */
export function adaptiveModel(settings: ModelSettings, send: Send): Model {
  const id = idOf(settings);
  const cache = new CachePlanner();
  const toolRecord = new ToolRecord();
  let known = quirksOf(settings);
  let mayDropImages = settings.seesImages === undefined && isOllama(settings);

  /** Ollama drops images silently, so it has to be asked whether the model takes them. */
  async function askAboutImages(): Promise<void> {
    const images = await ollamaSeesImages(settings);
    if (images === undefined) return;
    mayDropImages = false;
    known = { ...known, images };
  }

  /** A change is kept only once it has worked: the error may be wrong, or may only quote a member's words. */
  function remember(adaptations: readonly Adaptation[]): void {
    for (const { workaround, change } of adaptations) {
      if (!workaround.isTemporary) known = { ...known, ...change };
      settings.log?.warn(
        { model: id, change, remembered: !workaround.isTemporary },
        `the model ${workaround.says}`,
      );
    }
  }

  async function generate(raw: ModelRequest, listener: StreamListener): Promise<ModelResponse> {
    if (mayDropImages && hasImages(raw)) await askAboutImages();
    const adaptations: Adaptation[] = [];
    let quirks = known;
    let isAccepted = false;
    let hasTools = false;
    const offer = new ToolOffer(raw.tools, toolRecord);
    const watching: StreamListener = {
      ...listener,
      onAccepted(usage): void {
        isAccepted = true;
        remember(adaptations);
        const tools = hasTools ? offer.accept() : {};
        if (Object.keys(tools).length > 0)
          settings.log?.warn({ model: id, tools }, "the model refuses a tool");
        listener.onAccepted(usage);
      },
    };

    cache.note(raw);
    for (;;) {
      listener.signal.throwIfAborted();
      const request = tidy({ ...raw, tools: offer.tools }, id, quirks);
      hasTools = request.tools.length > 0;
      try {
        const plan = cache.plan(raw, quirks);
        return await send({ request, settings, model: id, quirks, cache: plan, listener: watching });
      } catch (cause) {
        listener.signal.throwIfAborted();
        const error = toModelError(cause, { settings, request: raw });
        // A content filter that triggers after the answer has begun is about the answer, not the prompt.
        if (isAccepted) throw error.kind === "filtered" ? new ModelError("refusal", error) : error;

        const words = providerMessageOf(cause);
        // This comes first, as such an error quotes the schema, whose words could be taken for any other.
        if (hasTools && blamesTool(words) && offer.retreat(words)) continue;

        const refused = { request, quirks, effort: settings.effort, words };
        const adaptation = mayHaveWorkaround(error) ? adaptationTo(refused, adaptations) : undefined;
        if (adaptation) {
          adaptations.push(adaptation);
          quirks = { ...quirks, ...adaptation.change };
          continue;
        }
        // Some servers give no reason for refusing a tool.
        if (hasTools && error.kind === "rejected" && offer.retreat(words)) continue;
        // With images, a 413 is caused by them, so shortening the conversation would not help.
        if (error.status === 413 && hasImages(request)) throw new ModelError("rejected", error);
        throw await withAlternatives(error, settings);
      }
    }
  }

  return {
    id,
    get can(): Model["can"] {
      return {
        seeImages: known.images,
        useTools: known.tools,
        searchWeb: known.search && known.tools,
        cacheForAnHour: known.hourCache,
      };
    },
    generate,
  };
}

/** Local servers and relays refuse with a 500 as readily as with a 400, and OpenRouter with a 404. */
function mayHaveWorkaround({ kind, status }: ModelError): boolean {
  return kind === "rejected" || kind === "unknown_model" || (kind === "unavailable" && status !== 429);
}
