/** @param {Uint8Array} bytes */
export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * A version 8 UUID from 16 bytes or more.
 * @param {Uint8Array} bytes
 */
export function uuid({ buffer }) {
  const view = new DataView(buffer);
  const high = (view.getBigUint64(0) & ~0xf000n) | 0x8000n;
  const low = (view.getBigUint64(8) >> 2n) | (1n << 63n);
  const digits = ((high << 64n) | low).toString(16).padStart(32, "0");
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

const randomBytes = () => crypto.getRandomValues(new Uint8Array(24));

/** For idempotency keys and sign-in. Unlike `randomUUID`, it works on a page without TLS. */
export const randomText = () => hex(randomBytes());

export const randomId = () => uuid(randomBytes());
