package dev.docket.internal.cli.connection;

import static java.util.stream.Collectors.joining;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.cli.io.Terminal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up entries of a server's manifest by names as people type them. */
public record ManifestLookup(Manifest manifest, Terminal terminal) {
  private static final int MAX_NAMES_LISTED = 20;

  public ManifestLookup(ServerClient client, Terminal terminal) {
    this(client.get("/manifest", Manifest.class), terminal);
  }

  /** Finds an entity. Its module may be left out. */
  public EntityEntry entity(String written) {
    return inModule("entity", written, manifest.entities(), EntityEntry::entity);
  }

  /** Finds something that a module declares. The module may be left out. */
  public <T> T inModule(String kind, String written, List<T> entries, Function<T, String> name) {
    return find(kind, written, entries, name, entry -> spellings(name.apply(entry)));
  }

  /** Finds an action. Its module and facet may be left out. */
  public ActionEntry action(String written) {
    Function<ActionEntry, Stream<String>> spellings =
        action ->
            Stream.of(action.action(), action.entity() + "." + action.name())
                .flatMap(ManifestLookup::spellings);
    return find("action", written, manifest.actions(), ActionEntry::action, spellings);
  }

  /**
   * Finds a projection. With no name, it is {@code list} if the caller may read that, or else the
   * only one that they may read.
   */
  public ProjectionEntry projection(EntityEntry entity, @Nullable String written) {
    if (written != null) {
      return member("projection", written, projections(entity), ProjectionEntry::projection);
    }
    List<ProjectionEntry> readable = readableProjections(entity);
    // With none to read, the server says why.
    List<ProjectionEntry> candidates = readable.isEmpty() ? projections(entity) : readable;
    List<String> names = candidates.stream().map(ProjectionEntry::projection).toList();
    int index = names.size() == 1 ? 0 : names.indexOf("list");
    if (index < 0) {
      throw terminal.usageError("Name a projection. " + choices(names));
    }
    return candidates.get(index);
  }

  public List<ProjectionEntry> readableProjections(EntityEntry entity) {
    Actor caller = manifest.actor();
    return projections(entity).stream()
        .filter(projection -> caller.has(Roles.AUDITOR) || caller.isAdmittedBy(projection.roles()))
        .toList();
  }

  /** Finds an action by its full name, if the caller has one of its roles. */
  public Optional<ActionEntry> permittedAction(String name) {
    return manifest.actions().stream()
        .filter(
            action -> action.action().equals(name) && manifest.actor().isAdmittedBy(action.roles()))
        .findFirst();
  }

  /** Finds one of an entry's parts, such as an action's input, in any letter case. */
  public <T> T member(String kind, String written, List<T> members, Function<T, String> name) {
    return find(kind, written, members, name, member -> Stream.of(name.apply(member)));
  }

  private List<ProjectionEntry> projections(EntityEntry entity) {
    return manifest.projections().stream()
        .filter(projection -> projection.entity().equals(entity.entity()))
        .toList();
  }

  private static Stream<String> spellings(String name) {
    return Stream.of(name, name.substring(name.indexOf('.') + 1));
  }

  /** The exact name wins. Otherwise exactly one entry must have the spelling, in any case. */
  private <T> T find(
      String kind,
      String written,
      List<T> entries,
      Function<T, String> name,
      Function<T, Stream<String>> spellings) {
    List<T> found = entries.stream().filter(entry -> name.apply(entry).equals(written)).toList();
    if (found.isEmpty()) {
      found =
          entries.stream()
              .filter(entry -> spellings.apply(entry).anyMatch(written::equalsIgnoreCase))
              .toList();
    }
    if (found.size() == 1) {
      return found.get(0);
    }
    if (!found.isEmpty()) {
      String meanings = found.stream().map(name).collect(joining(" or "));
      throw terminal.usageError("'%s' could mean %s.".formatted(written, meanings));
    }
    String nearest = Spelling.nearest(written, entries.stream().flatMap(spellings).toList());
    String advice =
        nearest == null
            ? choices(entries.stream().map(name).toList())
            : "Did you mean '" + nearest + "'?";
    throw terminal.usageError("There is no %s '%s'. %s".formatted(kind, written, advice));
  }

  private static String choices(List<String> names) {
    if (names.isEmpty()) {
      return "There are none.";
    }
    return names.stream()
        .limit(MAX_NAMES_LISTED)
        .collect(
            joining(", ", "There are: ", names.size() > MAX_NAMES_LISTED ? ", and more." : "."));
  }
}
