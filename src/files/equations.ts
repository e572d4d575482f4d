import { grouped, subscript, superscript } from "./notation.js";
import { childOf, childrenOf, type XmlElement } from "./xml.js";

/** An equation of Word or PowerPoint, on one line. */
export function officeMathToText(element: XmlElement): string {
  const part = (name: string): string => {
    const child = childOf(element, name);
    return child ? officeMathToText(child) : "";
  };
  const all = (name: string): string[] => childrenOf(element, name).map(officeMathToText);
  const setting = (name: string): string | undefined =>
    childOf(element, `${element.name}Pr`, name)?.attribs.val;
  const scripts = (): string => subscript(part("sub")) + superscript(part("sup"));

  switch (element.name) {
    case "t":
      return element.text.replace(FUNCTION_APPLICATION, " ");
    case "del":
      return "";
    case "f":
      if (setting("type") === "noBar") return `${part("num")}; ${part("den")}`;
      return fraction(part("num"), part("den"));
    case "sSup":
    case "sSub":
    case "sSubSup":
      return base(part("e")) + scripts();
    case "sPre":
      return `${scripts()} ${part("e")}`;
    case "rad":
      return root(part("e"), part("deg"));
    case "d":
      return (
        (setting("begChr") ?? "(") + all("e").join(setting("sepChr") ?? "|") + (setting("endChr") ?? ")")
      );
    case "nary":
      return `${setting("chr") ?? "∫"}${scripts()} ${part("e")}`;
    case "func":
      return `${part("fName").trim()} ${grouped(part("e"))}`;
    case "limLow":
      return part("e") + subscript(part("lim"));
    case "limUpp":
      return part("e") + superscript(part("lim"));
    case "acc":
      return grouped(part("e")) + (setting("chr") ?? "\u0302");
    case "bar":
      return `${grouped(part("e"))}\u0305`;
    case "m":
      return `[${all("mr").join("; ")}]`;
    case "mr":
      return all("e").join(", ");
    case "eqArr":
      return all("e").join("; ");
    default:
      return sequence(childrenOf(element).map(officeMathToText));
  }
}

/** An element of MathML, given the text of its children. */
export function mathMlToText(name: string, parts: readonly string[]): string {
  const [first = "", second = "", third = ""] = parts;
  switch (name) {
    case "mfrac":
      return fraction(first, second);
    case "msup":
    case "mover":
      return base(first) + superscript(second);
    case "msub":
    case "munder":
      return base(first) + subscript(second);
    case "msubsup":
    case "munderover":
      return base(first) + subscript(second) + superscript(third);
    case "msqrt":
      return root(sequence(parts), "");
    case "mroot":
      return root(first, second);
    case "mfenced":
      return `(${parts.join(", ")})`;
    case "mtable":
      return `[${parts.join("; ")}]`;
    case "mtr":
      return parts.join(", ");
    default:
      return sequence(parts).replace(FUNCTION_APPLICATION, " ");
  }
}

const FUNCTION_APPLICATION = /\u2061/g;

function fraction(above: string, below: string): string {
  return `${grouped(above)}/${grouped(below)}`;
}

function root(text: string, degree: string): string {
  return degree === "" ? `√${grouped(text)}` : `${grouped(text)}^(1/${grouped(degree)})`;
}

function base(text: string): string {
  return /.[-+−×/^]/.test(text) ? grouped(text) : text;
}

/** With a space where x^2 and y would read as x^2y, or 1 and 1/2 as 11/2. */
function sequence(parts: readonly string[]): string {
  const filled = parts.filter((part) => part !== "");
  const spaced = filled.map((part, at) => {
    const before = filled[at - 1] ?? "";
    const runsOn = /[\^_/√][\p{L}\d.]+$/u.test(before) && /^[\p{L}\d(]/u.test(part);
    return runsOn || (/\d$/.test(before) && /^[\d.]+\//.test(part)) ? ` ${part}` : part;
  });
  return spaced.join("");
}
