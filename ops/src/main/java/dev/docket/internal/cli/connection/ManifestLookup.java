package dev.docket.internal.cli.connection;

import static java.util.stream.Collectors.joining;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.cli.io.Terminal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Looks up entries of a server's manifest by names as people type them. */
public final class ManifestLookup {
  private static final int MAX_NAMES_LISTED = 20;

  private final JsonNode manifest;
  private final Terminal terminal;

  public ManifestLookup(ServerClient client, Terminal terminal) {
    this.manifest = client.get("/manifest");
    this.terminal = terminal;
  }

  /** Finds an entity. Its module may be left out. */
  public JsonNode entity(String written) {
    return find(
        "entity",
        written,
        manifest.path("entities").valueStream().toList(),
        entity -> spellings(entity.path("entity").asString()));
  }

  /** Finds an action. Its module and facet may be left out. */
  public JsonNode action(String written) {
    return find(
        "action",
        written,
        manifest.path("actions").valueStream().toList(),
        action ->
            Stream.of(
                    action.path("action").asString(),
                    action.path("entity").asString() + "." + action.path("name").asString())
                .flatMap(name -> spellings(name).stream())
                .toList());
  }

  /**
   * Finds a projection. With no name, it is {@code list} if the caller may read that, or else the
   * only one that they may read.
   */
  public JsonNode projection(JsonNode entity, @Nullable String written) {
    if (written != null) {
      return find(
          "projection",
          written,
          projections(entity),
          projection -> List.of(projection.path("projection").asString()));
    }
    List<JsonNode> readable = readableProjections(entity);
    // With none to read, the server says why.
    List<JsonNode> candidates = readable.isEmpty() ? projections(entity) : readable;
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    return candidates.stream()
        .filter(projection -> projection.path("projection").asString().equals("list"))
        .findFirst()
        .orElseThrow(
            () ->
                terminal.usageError(
                    "Name a projection. " + choices(names("projection", candidates))));
  }

  public List<JsonNode> readableProjections(JsonNode entity) {
    return projections(entity).stream()
        .filter(projection -> heldRoles().contains(Roles.AUDITOR) || admitsCaller(projection))
        .toList();
  }

  /**
   * Finds an action by its full name. Returns a missing node unless the caller has one of its
   * roles.
   */
  public JsonNode permittedAction(String name) {
    return manifest
        .path("actions")
        .valueStream()
        .filter(action -> action.path("action").asString().equals(name) && admitsCaller(action))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private boolean admitsCaller(JsonNode entry) {
    return entry
        .path("roles")
        .valueStream()
        .map(JsonNode::asString)
        .anyMatch(role -> role.equals("*") || heldRoles().contains(role));
  }

  private Set<String> heldRoles() {
    return manifest
        .at("/actor/roles")
        .valueStream()
        .map(JsonNode::asString)
        .collect(Collectors.toSet());
  }

  /** Finds one of an action's inputs or evidence, or one of a projection's fields. */
  public JsonNode member(String kind, JsonNode members, String written) {
    return find(
        kind,
        "name",
        written,
        members.valueStream().toList(),
        member -> List.of(member.path("name").asString()));
  }

  private List<JsonNode> projections(JsonNode entity) {
    return manifest
        .path("projections")
        .valueStream()
        .filter(projection -> projection.path("entity").equals(entity.path("entity")))
        .toList();
  }

  private static List<String> spellings(String name) {
    return List.of(name, name.substring(name.indexOf('.') + 1));
  }

  private JsonNode find(
      String kind,
      String written,
      List<JsonNode> entries,
      Function<JsonNode, List<String>> spellings) {
    return find(kind, kind, written, entries, spellings);
  }

  private JsonNode find(
      String kind,
      String key,
      String written,
      List<JsonNode> entries,
      Function<JsonNode, List<String>> spellings) {
    List<JsonNode> found =
        entries.stream().filter(entry -> entry.path(key).asString().equals(written)).toList();
    if (found.isEmpty()) {
      found =
          entries.stream()
              .filter(entry -> spellings.apply(entry).stream().anyMatch(written::equalsIgnoreCase))
              .toList();
    }
    if (found.size() == 1) {
      return found.get(0);
    }
    if (!found.isEmpty()) {
      throw terminal.usageError(
          "'%s' could mean %s.".formatted(written, String.join(" or ", names(key, found))));
    }
    String nearest =
        Spelling.nearest(
            written, entries.stream().flatMap(entry -> spellings.apply(entry).stream()).toList());
    throw terminal.usageError(
        "There is no %s '%s'. %s"
            .formatted(
                kind,
                written,
                nearest == null
                    ? choices(names(key, entries))
                    : "Did you mean '" + nearest + "'?"));
  }

  private static List<String> names(String key, List<JsonNode> entries) {
    return entries.stream().map(entry -> entry.path(key).asString()).toList();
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
