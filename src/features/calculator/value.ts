import { Decimal } from "decimal.js";
import { ToolError } from "../../base/errors.js";

export interface Value {
  number: Decimal;
  /** False once any step has rounded. */
  exact: boolean;
}

/** Bounds both the digits and the size of every value, and with them the cost of every step. */
export const MAX_DIGITS = 1000;
const WORKING_DIGITS = 60;
/** Digits of a rounded value past these are noise. */
const TRUSTED_DIGITS = 50;

/** Wide enough to add or multiply any two values without rounding. Modulo takes the divisor's sign. */
export const Wide: Decimal.Constructor = Decimal.clone({
  precision: 3 * MAX_DIGITS + 10,
  modulo: Decimal.ROUND_FLOOR,
});

export function tooLarge(): ToolError {
  return new ToolError(`Numbers must lie between 1e-${MAX_DIGITS} and 1e${MAX_DIGITS} in size.`);
}

export function value(number: Decimal.Value, exact: boolean): Value {
  const wide = new Wide(number);
  if (wide.isNaN()) throw new ToolError("The result is not a real number.");
  if (!wide.isFinite() || Math.abs(wide.e) > MAX_DIGITS) throw tooLarge();
  if (exact && wide.sd() <= MAX_DIGITS) return { number: wide, exact };
  return { number: wide.toSignificantDigits(MAX_DIGITS), exact: false };
}

/**
 * A number on which slow functions are quick. decimal.js changes its constructor's settings as it
 * works and leaves them so if it throws, hence a new one each time.
 */
export function narrow(number: Decimal.Value): Decimal {
  const Narrow = Decimal.clone({ precision: WORKING_DIGITS });
  return new Narrow(number).toSignificantDigits(2 * WORKING_DIGITS);
}

/** Drops the noise of earlier rounding before a step that would magnify it: floor(1 / 3 * 3) is 1. */
export function settled({ number, exact }: Value): Decimal {
  if (exact) return number;
  return number.toSignificantDigits(Math.max(TRUSTED_DIGITS, number.e + 1));
}

/** Zero, if nothing but noise is left of an operand of size `scale`, as in sin(pi). */
export function withoutNoise(result: Decimal, scale: Value): Decimal {
  return !scale.exact && result.e < scale.number.e - TRUSTED_DIGITS ? new Wide(0) : result;
}
