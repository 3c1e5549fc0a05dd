export class CardhallError extends Error {
  /** @param {{code: string, message: string, reason?: string | null}} details */
  constructor({ code, message, reason }) {
    super(message);
    this.name = "CardhallError";
    this.code = code;
    this.reason = reason ?? null;
  }
}

/** @param {string} message */
export const disconnected = (message) => new CardhallError({ code: "disconnected", message });
