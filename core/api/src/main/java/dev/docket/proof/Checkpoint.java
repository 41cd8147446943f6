package dev.docket.proof;

/**
 * A signed statement that the log had a link at a position. Whoever keeps one can tell a log that
 * grew from one that was cut or rewritten.
 *
 * @param link in hexadecimal
 * @param at when it was signed. It stays text, as it was signed
 * @param publicKey X.509, in Base64: the body of a PEM {@code PUBLIC KEY}
 * @param signature in Base64
 */
public record Checkpoint(
    int format, long position, String link, String at, String publicKey, String signature) {}
