/** Answers a mirror's request as a model would, with «» round each message in place of a translation. */
export function translated(request: string) {
  return [...request.matchAll(/<chat:message id="(\d+)"[^>]*>\n([\s\S]*?)\n<\/chat:message>/g)]
    .map(([, id, text]) => `<chat:translation id="${id}">«${text}»</chat:translation>`)
    .join("\n");
}
