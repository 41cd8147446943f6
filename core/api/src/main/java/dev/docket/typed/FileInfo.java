package dev.docket.typed;

/** A file as a row, an output or an event shows it. {@code FetchFile} reads its bytes. */
public record FileInfo(String name, String mediaType, long bytes, String sha256) {}
