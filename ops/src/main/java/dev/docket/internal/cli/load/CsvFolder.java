package dev.docket.internal.cli.load;

import static java.util.stream.Collectors.joining;

import dev.docket.discovery.EntityEntry;
import dev.docket.internal.cli.io.CommandFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Matches the CSV files of a folder to entities, by their names. */
final class CsvFolder {
  /** Hidden files and the lock files of spreadsheets do not match. */
  private static final Pattern NAME = Pattern.compile("(?is)(?![.~])(.+)\\.[ct]sv");

  private CsvFolder() {}

  /** The files by entity, without those that {@code ignored} names. */
  static Map<String, Path> files(Path folder, List<EntityEntry> entities, List<String> ignored) {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Path file : list(folder)) {
      Matcher name = NAME.matcher(file.getFileName().toString());
      if (name.matches() && ignored.stream().noneMatch(name.group()::equalsIgnoreCase)) {
        String entity = entity(file, name.group(1), entities);
        Path other = files.put(entity, file);
        if (other != null) {
          throw new CommandFailure(
              "%s and %s both hold %s. Load one of them by itself.".formatted(other, file, entity));
        }
      }
    }
    if (files.isEmpty()) {
      throw new CommandFailure(folder + ": holds no .csv or .tsv file.");
    }
    return files;
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException failure) {
      throw CommandFailure.unreadable(folder, failure);
    }
  }

  /** An entity's name wins, then its label, then the plural of either. */
  private static String entity(Path file, String name, List<EntityEntry> entities) {
    String key = ColumnMatcher.key(name);
    List<UnaryOperator<String>> plurals =
        List.of(one -> one + "s", one -> one + "es", one -> one.replaceFirst("y$", "ies"));
    List<EntityEntry> found =
        Stream.of(
                entities.stream().filter(entity -> names(entity).limit(2).anyMatch(key::equals)),
                entities.stream().filter(entity -> names(entity).anyMatch(key::equals)),
                entities.stream()
                    .filter(
                        entity ->
                            plurals.stream()
                                .flatMap(plural -> names(entity).map(plural))
                                .anyMatch(key::equals)))
            .map(Stream::toList)
            .filter(matches -> !matches.isEmpty())
            .findFirst()
            .orElse(List.of());
    if (found.size() == 1) {
      return found.get(0).entity();
    }
    throw new CommandFailure(
        found.isEmpty()
            ? "%s: no entity has this name. Rename the file, or say --ignore '%s'."
                .formatted(file, file.getFileName())
            : "%s: could mean %s. Put the module in its name."
                .formatted(file, found.stream().map(EntityEntry::entity).collect(joining(" or "))));
  }

  private static Stream<String> names(EntityEntry entity) {
    return Stream.of(
            entity.entity(),
            entity.entity().substring(entity.module().length() + 1),
            entity.label())
        .map(ColumnMatcher::key);
  }
}
