import { html } from "hono/html";
import { LANGUAGE_NAMES, LOCALES } from "../../base/locale/catalogue.js";
import { SECOND } from "../../base/time/clock.js";
import { link, type Page, type Query } from "../address.js";
import { COMMUNITY } from "../community-texts.js";
import { MODERATION } from "../moderation-texts.js";
import { QUESTIONS } from "../question-texts.js";
import { THEMES, type View } from "../view.js";
import { type Html, live } from "./parts.js";

const PERIODS = [1, 7, 30, 90];

/** The tabs, in their order. Each is a page of address.ts. */
const SECTIONS = {
  "./": ({ texts }: View): string => texts.overview,
  turns: ({ texts }: View): string => texts.list.title,
  questions: ({ locale }: View): string => QUESTIONS[locale].title,
  moderation: ({ locale }: View): string => MODERATION[locale].title,
  community: ({ locale }: View): string => COMMUNITY[locale].title,
} satisfies Partial<Record<Page, unknown>>;

/** Without a `section` the page has no navigation, as its reader may not be logged in. */
export function page(
  view: View,
  title: string,
  section: keyof typeof SECTIONS | undefined,
  content: Html,
): Html {
  const { texts, query } = view;
  const languages = LOCALES.map((lang) =>
    choice(LANGUAGE_NAMES[lang], link(view.page, { ...query, lang }), lang === view.locale),
  );
  const themes = THEMES.map((theme) =>
    choice(texts.themes[theme], link(view.page, { ...query, theme }), theme === view.theme),
  );
  const tabs = Object.entries(SECTIONS).map(([href, label]) => choice(label(view), href, href === section));
  const navigation = html`<nav class="tabs">${tabs}</nav>
    <form method="post" action="logout">${returnField(view)}<button class="plain">${texts.logOut}</button></form>`;

  return html`<!doctype html>
<html lang="${view.locale}" data-theme="${view.theme}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · liaobot</title>
  <link rel="icon" href="assets/icon.svg">
  <link rel="stylesheet" href="assets/uplot.css">
  <link rel="stylesheet" href="assets/dashboard.css">
  <script type="module" src="assets/dashboard.js"></script>
</head>
<body>
  <a class="skip" href="#content">${texts.skip}</a>
  <header class="top">
    <a class="brand" href="./"><img src="assets/icon.svg" alt="" width="26" height="26">liaobot</a>
    ${section && navigation}
  </header>
  <main id="content" class="stack">
    <p id="stale" class="notice" role="status" hidden>${texts.stale}</p>
    ${content}
  </main>
  <footer>
    <span class="muted">${section && texts.zone(view.timeZone)}</span>
    <nav class="choices" aria-label="${texts.language}">${languages}</nav>
    <nav class="choices" aria-label="${texts.theme}">${themes}</nav>
  </footer>
</body>
</html>`;
}

/** Content that keeps itself up to date, so that what is erased also leaves a tab that is open. */
export function refreshing(view: View, content: Html, ms: number = 3 * SECOND): Html {
  return live(view.page, link(view.page, view.query), ms, content);
}

/** Has logging in or out come back to this page, filters and all. */
function returnField({ page, query }: View): Html {
  return html`<input type="hidden" name="next" value="${link(page, query)}">`;
}

/** A page's title, beside the choice of its period. The links keep `filters`. */
export function periodHeading(view: View, title: string, chosen: number, filters: Query = {}): Html {
  const periods = PERIODS.map((days) =>
    choice(view.terms.period(days), link(view.page, { ...filters, days: String(days) }), days === chosen),
  );
  return html`<div class="heading">
    <h1>${title}</h1><nav class="choices" aria-label="${view.texts.figures.period}">${periods}</nav>
  </div>`;
}

function choice(label: string, href: string, chosen: boolean): Html {
  return html`<a href="${href}" aria-current="${String(chosen)}">${label}</a>`;
}

export function problemPage(view: View, problem: keyof View["texts"]["problems"]): Html {
  const { problems, overview } = view.texts;
  const content = html`<div class="card empty"><h1>${problems[problem]}</h1><a href="./">${overview}</a></div>`;
  return page(view, problems[problem], undefined, content);
}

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
