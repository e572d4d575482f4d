const NEVER_ARRIVED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
/** A gateway gave up waiting, and the work behind it went on. */
const GATEWAY_TIMEOUTS = [504, 524];

/**
 * A refused request is free. One that was interrupted may still have been billed.
 * @param status that of the refusal, if one came
 * @param reason otherwise the network's code
 */
export function isUnbilled(status: number | undefined, reason = ""): boolean {
  return status === undefined ? NEVER_ARRIVED.test(reason) : !GATEWAY_TIMEOUTS.includes(status);
}
