package dev.docket.source;

import dev.docket.internal.json.Json;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * The text of a program's files. Reading never throws: linking reports a file that could not be
 * read, as it does any other error.
 */
public final class ProgramSource {
  /** For all the files of a program together. */
  public static final int MAX_BYTES = 4 * 1024 * 1024;

  private final Map<String, String> texts;
  private final @Nullable ReadError readError;

  /** Why a file or a folder could not be read. */
  public record ReadError(String file, String message) {}

  ProgramSource(Map<String, String> texts) {
    this.texts = Collections.unmodifiableMap(new LinkedHashMap<>(texts));
    this.readError = null;
  }

  ProgramSource(ReadError readError) {
    this.texts = Map.of();
    this.readError = readError;
  }

  /**
   * Reads a file, or every .yaml, .yml and .json file under a folder in the order of their paths.
   * Hidden files and scenarios ({@code *.test.yaml}, and all under {@code tests/}) are left out.
   */
  public static ProgramSource read(Path path) {
    return ProgramFiles.read(path);
  }

  /** The text is JSON if the name ends in .json, and otherwise YAML. */
  public static ProgramSource ofText(String name, String text) {
    return ofTexts(Map.of(name, text));
  }

  /** Texts by file name, which are merged in the map's order. */
  public static ProgramSource ofTexts(Map<String, String> texts) {
    return texts.values().stream().mapToLong(String::length).sum() > MAX_BYTES
        ? tooLarge(texts.keySet().iterator().next())
        : new ProgramSource(texts);
  }

  /** Positions refer to the tree printed with one member on each line. */
  public static ProgramSource ofJson(JsonNode json) {
    String name = "blueprint.json";
    try {
      return new ProgramSource(
          Map.of(name, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(json)));
    } catch (JacksonException tooDeep) {
      return new ProgramSource(new ReadError(name, "It is nested too deeply."));
    }
  }

  static ProgramSource tooLarge(String file) {
    return new ProgramSource(new ReadError(file, "A program has at most " + MAX_BYTES + " bytes."));
  }

  /** The text of each file by its name, in order. It is empty after a read error. */
  public Map<String, String> texts() {
    return texts;
  }

  public Optional<ReadError> readError() {
    return Optional.ofNullable(readError);
  }
}
