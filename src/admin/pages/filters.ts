import { html } from "hono/html";
import { MAX_FILTER_LENGTH } from "../address.js";
import type { View } from "../view.js";
import type { Cell, Html } from "./parts.js";

/** A form whose fields are the parameters of the page that it is on. After Back, no browser may fill in others. */
export function filterForm({ page, texts: { list } }: View, fields: Html[]): Html {
  return html`<form class="card filters" action="${page}" role="search" autocomplete="off">
    ${fields}
    <div class="actions"><button>${list.apply}</button><a href="${page}">${list.clear}</a></div>
  </form>`;
}

export function textField({ query }: View, name: string, label: Cell, hint = ""): Html {
  return html`<label><span>${label}</span><input name="${name}" value="${query[name]}" placeholder="${hint}"
    maxlength="${MAX_FILTER_LENGTH}"></label>`;
}

export function dateField({ query }: View, name: string, label: string): Html {
  return html`<label><span>${label}</span><input type="date" name="${name}" value="${query[name]}"
    max="9999-12-31"></label>`;
}

/** A chosen value that is none of the options is listed too, so that sending the form keeps it. */
export function choiceField(
  { query, texts }: View,
  name: string,
  label: string,
  options: Iterable<readonly [value: string, text: string]>,
): Html {
  const chosen = query[name] ?? "";
  const all = new Map([["", texts.list.any], ...options]);
  if (!all.has(chosen)) all.set(chosen, chosen);
  return html`<label><span>${label}</span><select name="${name}">${[...all].map(
    ([value, text]) => html`<option value="${value}" ${value === chosen && "selected"}>${text}</option>`,
  )}</select></label>`;
}
