import { html } from "hono/html";
import type { View } from "../view.js";
import { page, returnField } from "./layout.js";
import type { Html } from "./parts.js";

/** It stands in for the page that was asked for, and leads on to it. */
export function loginPage(view: View, problem: "wrong" | "locked" | undefined): Html {
  const { login } = view.texts;
  const form = html`<form class="card login stack" method="post" action="login">
    <h1>${login.title}</h1>
    ${problem && html`<p class="notice" role="alert">${login[problem]}</p>`}
    ${returnField(view)}
    <label>${login.token}
      <input type="password" name="token" autocomplete="current-password" aria-describedby="hint" required autofocus>
    </label>
    <p id="hint" class="muted">${login.hint}</p>
    <button>${login.title}</button>
  </form>`;
  return page(view, login.title, undefined, form);
}
