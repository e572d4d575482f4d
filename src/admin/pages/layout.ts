import { html } from "hono/html";
import { LANGUAGE_NAMES, LOCALES } from "../../base/locale/catalogue.js";
import { THEMES, type View } from "../view.js";
import { type Html, link } from "./parts.js";

/** Without a `section` the page has no navigation, as its reader may not be logged in. */
export function page(
  view: View,
  title: string,
  section: "overview" | "turns" | undefined,
  content: Html,
): Html {
  const { texts, terms, query } = view;
  const languages = LOCALES.map((lang) =>
    choice(LANGUAGE_NAMES[lang], link("", { ...query, lang }), lang === view.locale),
  );
  const themes = THEMES.map((theme) =>
    choice(texts.themes[theme], link("", { ...query, theme }), theme === view.theme),
  );
  const navigation = html`<nav class="tabs">
      ${choice(texts.overview, "./", section === "overview")}${choice(terms.turns, "turns", section === "turns")}
    </nav>
    <form method="post" action="logout"><button class="plain">${texts.logOut}</button></form>`;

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

export function choice(label: string, href: string, chosen: boolean): Html {
  return html`<a href="${href}" aria-current="${String(chosen)}">${label}</a>`;
}

export function problemPage(view: View, problem: keyof View["texts"]["problems"]): Html {
  const { problems, overview } = view.texts;
  const content = html`<div class="card empty"><h1>${problems[problem]}</h1><a href="./">${overview}</a></div>`;
  return page(view, problems[problem], undefined, content);
}
