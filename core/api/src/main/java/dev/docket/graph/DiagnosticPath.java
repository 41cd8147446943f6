package dev.docket.graph;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A place in a graph. It prints as {@code root/@main/children/0/@fetch}, and paths share their
 * prefixes, so that extending one costs the same at any depth.
 */
public final class DiagnosticPath implements Comparable<DiagnosticPath> {
  /** The graph as a whole, from which every other path starts. */
  public static final DiagnosticPath GRAPH = new DiagnosticPath(null, Kind.FIELD, "", 0);

  private static final long MAX_INDEX = 0xFFFF_FFFFL;

  /** In sorting order. */
  private enum Kind {
    FIELD,
    INDEX,
    NODE
  }

  private final @Nullable DiagnosticPath parent;
  private final Kind kind;
  private final String name;
  private final long index;
  private final int length;

  private DiagnosticPath(@Nullable DiagnosticPath parent, Kind kind, String name, long index) {
    this.parent = parent;
    this.kind = kind;
    this.name = name;
    this.index = index;
    this.length = parent == null ? 0 : parent.length + 1;
  }

  public DiagnosticPath field(String field) {
    return new DiagnosticPath(this, Kind.FIELD, field, 0);
  }

  public DiagnosticPath index(long position) {
    return new DiagnosticPath(this, Kind.INDEX, "", position);
  }

  public DiagnosticPath node(String node) {
    return new DiagnosticPath(this, Kind.NODE, node, 0);
  }

  /** The number of segments. */
  public int length() {
    return length;
  }

  static DiagnosticPath read(JsonCursor json) {
    DiagnosticPath path = GRAPH;
    for (JsonCursor segment : json.list(Function.identity())) {
      path =
          switch (segment.get("kind").constant(Kind.values())) {
            case FIELD -> path.field(segment.only("kind", "name").get("name").name());
            case INDEX ->
                path.index(segment.only("kind", "index").get("index").integer(0, MAX_INDEX));
            case NODE -> path.node(segment.only("kind", "name").get("name").name());
          };
    }
    return path;
  }

  ArrayNode toJson() {
    return GraphEncoder.array(Arrays.asList(prefixes()), DiagnosticPath::lastSegmentJson);
  }

  private ObjectNode lastSegmentJson() {
    ObjectNode json = GraphEncoder.kind(GraphEncoder.wireName(kind));
    return kind == Kind.INDEX
        ? json.set("index", GraphEncoder.integer(index))
        : json.put("name", name);
  }

  private DiagnosticPath[] prefixes() {
    var prefixes = new DiagnosticPath[length];
    for (DiagnosticPath at = this; at.parent != null; at = at.parent) {
      prefixes[at.length - 1] = at;
    }
    return prefixes;
  }

  @Override
  public int compareTo(DiagnosticPath other) {
    DiagnosticPath[] mine = prefixes();
    DiagnosticPath[] theirs = other.prefixes();
    return Arrays.compare(mine, theirs, DiagnosticPath::compareLastSegment);
  }

  private int compareLastSegment(DiagnosticPath other) {
    if (kind != other.kind) {
      return kind.compareTo(other.kind);
    }
    return kind == Kind.INDEX ? Long.compare(index, other.index) : name.compareTo(other.name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DiagnosticPath path && compareTo(path) == 0;
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return Stream.of(prefixes())
        .map(DiagnosticPath::lastSegmentText)
        .collect(Collectors.joining("/"));
  }

  private String lastSegmentText() {
    return switch (kind) {
      case FIELD -> name;
      case INDEX -> Long.toString(index);
      case NODE -> "@" + name;
    };
  }
}
