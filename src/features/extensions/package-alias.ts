// A module-resolution hook. It makes "liaobot" mean this running copy, wherever the importer lies:
// an operator's module needs no installation, and its ToolError is the class that the executor knows.

export function resolve<Context extends object, Result>(
  specifier: string,
  context: Context,
  next: (specifier: string, context: Context) => Result,
): Result {
  if (specifier !== "liaobot") return next(specifier, context);
  return next("../../index.js", { ...context, parentURL: import.meta.url });
}
