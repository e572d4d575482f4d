import { ToolError } from "../../base/errors.js";
import type { Operator } from "./parse.js";
import { MAX_DIGITS, narrow, settled, tooLarge, type Value, value, withoutNoise } from "./value.js";

const MAX_EXPONENT = 1e15;

export function add(a: Value, b: Value): Value {
  return value(withoutNoise(withoutNoise(a.number.plus(b.number), a), b), a.exact && b.exact);
}

export function negate(a: Value): Value {
  return value(a.number.neg(), a.exact);
}

export function multiply(a: Value, b: Value): Value {
  return value(a.number.times(b.number), a.exact && b.exact);
}

export function divide(a: Value, b: Value): Value {
  if (b.number.isZero()) throw new ToolError("Division by zero.");
  // A quotient that does not end fills all the wide digits, so `value` marks it as rounded.
  return value(a.number.div(b.number), a.exact && b.exact);
}

export function modulo(a: Value, b: Value): Value {
  if (b.number.isZero()) throw new ToolError("Division by zero.");
  if (!a.exact && a.number.div(b.number).abs().gt(MAX_EXPONENT)) {
    throw new ToolError("The remainder of so large a rounded number would mean nothing.");
  }
  return value(settled(a).mod(settled(b)), a.exact && b.exact);
}

export function power(base: Value, exponent: Value): Value {
  const exact = base.exact && exponent.exact;
  const times = settled(exponent);
  if (times.abs().gt(MAX_EXPONENT)) throw new ToolError("An exponent is at most 1e15 in size.");
  if (base.number.isZero() && times.lt(0)) throw new ToolError("Division by zero.");
  if (base.number.isZero()) return value(times.isZero() ? 1 : 0, exact);

  // The quick estimate also refuses a result that is too large, before its digits are worked out.
  const estimate = value(narrow(base.number).pow(times), false);
  if (estimate.number.isZero()) throw tooLarge();
  if (!exact) return estimate;
  if (times.isInteger()) {
    const digits = (base.number.sd() - 1) * times.abs().toNumber();
    if (digits <= MAX_DIGITS) return value(base.number.pow(times), true);
  }
  return estimate;
}

export const OPERATORS: Record<Operator, (left: Value, right: Value) => Value> = {
  "+": add,
  "-": (a: Value, b: Value): Value => add(a, negate(b)),
  "*": multiply,
  "/": divide,
  mod: modulo,
  "^": power,
};
