export { connect } from "./client.js";
export { CardhallError } from "./errors.js";
export { replay } from "./replay.js";
