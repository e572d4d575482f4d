export { checkMcp } from "./check.js";
export { connectMcp } from "./connect.js";
