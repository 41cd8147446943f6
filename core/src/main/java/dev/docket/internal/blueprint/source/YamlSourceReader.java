package dev.docket.internal.blueprint.source;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.json.Json;
import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.resolver.CoreScalarResolver;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads one YAML 1.2 document by the core schema, with positions. No object is constructed. */
record YamlSourceReader(String file, SourceTreeBuilder tree) {
  private static final int MAX_ALIASES = 1_000;
  private static final Pattern INDENT = Pattern.compile("(?md)^[ \\t]+");

  /** The document, or null if the text holds none. */
  static @Nullable SourceNode read(String file, String text, SourceTreeBuilder tree) {
    var reader = new YamlSourceReader(file, tree);
    try {
      return reader.document(withoutFlowTabs(text));
    } catch (MarkedYamlEngineException malformed) {
      throw new UnreadableSourceException(
          reader.position(malformed.getProblemMark()), describe(malformed));
    } catch (ReaderException unprintable) {
      throw new UnreadableSourceException(
          SourceTreeBuilder.positionOf(file, text, text.indexOf(unprintable.getCodePoint())),
          "YAML does not allow the character U+%04X.".formatted(unprintable.getCodePoint()));
    } catch (YamlEngineException | IllegalArgumentException refused) {
      // The scanner throws the latter for an escape that is past the end of Unicode.
      throw new UnreadableSourceException(
          Position.startOf(file), "This YAML is refused: " + refused.getMessage());
    }
  }

  private static String describe(MarkedYamlEngineException malformed) {
    String context = requireNonNullElse(malformed.getContext(), "");
    String problem = malformed.getProblem().strip();
    boolean quotable = problem.startsWith("mapping values") || problem.startsWith("expected");
    return "This is not valid YAML: "
        + (context.isEmpty() ? "" : context + ", ")
        + problem
        + (quotable ? ". If this is an expression, put all of it in quotes." : ".");
  }

  /** Inside braces YAML lets tabs indent, as JSON does, but the scanner takes only one. */
  private static String withoutFlowTabs(String text) {
    return text.stripLeading().startsWith("{")
        ? INDENT.matcher(text).replaceAll(indent -> " ".repeat(indent.group().length()))
        : text;
  }

  private @Nullable SourceNode document(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new SchemaWithoutMergeKeys())
            .setAllowNonScalarKeys(true) // They are refused below, where their place is known.
            .setCodePointLimit(ProgramSource.MAX_BYTES)
            .setMaxAliasesForCollections(MAX_ALIASES)
            // One buffer: the scanner copies what is left of it each time that it reads on.
            .setBufferSize(text.length() + 1)
            .build();
    var parser = new ParserImpl(settings, new StreamReader(settings, text));
    var composer = new Composer(settings, new ValidatingParser(parser, text));
    SourceNode root = composer.hasNext() ? value(composer.next(), 1) : null;
    while (composer.hasNext()) {
      var next = composer.next();
      if (!next.getTag().equals(Tag.NULL)) {
        throw new UnreadableSourceException(
            position(next.getStartMark()), "A file holds one YAML document, and this is a second.");
      }
    }
    return root;
  }

  private SourceNode value(org.snakeyaml.engine.v2.nodes.Node node, int depth) {
    Position position = position(node.getStartMark());
    tree.countValue(position, depth);
    if (node instanceof MappingNode mapping) {
      return mapping(position, mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      return new SourceNode.Sequence(
          position, sequence.getValue().stream().map(item -> value(item, depth + 1)).toList());
    }
    return scalar(position, (ScalarNode) node);
  }

  private SourceNode mapping(Position position, MappingNode mapping, int depth) {
    Map<String, SourceNode.Entry> entries = new LinkedHashMap<>();
    mapping.getValue().forEach(pair -> tree.put(entries, entry(pair, depth)));
    SourceNode.Entry merge = entries.remove("<<");
    if (merge != null) {
      for (SourceNode other :
          merge.value() instanceof SourceNode.Sequence all ? all.items() : List.of(merge.value())) {
        if (!(other instanceof SourceNode.Mapping merged)) {
          throw new UnreadableSourceException(
              merge.position(), "'<<' takes a mapping, or a list of mappings.");
        }
        merged.entries().forEach(entries::putIfAbsent);
      }
    }
    return new SourceNode.Mapping(position, Collections.unmodifiableMap(entries));
  }

  private SourceNode.Entry entry(NodeTuple pair, int depth) {
    Position position = position(pair.getKeyNode().getStartMark());
    if (!(pair.getKeyNode() instanceof ScalarNode key)) {
      throw new UnreadableSourceException(position, "A key must be text.");
    }
    return new SourceNode.Entry(key.getValue(), position, value(pair.getValueNode(), depth + 1));
  }

  private SourceNode scalar(Position position, ScalarNode node) {
    Tag tag = node.getTag();
    if (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT)) {
      return tree.number(position, node.getValue());
    }
    if (tag.equals(Tag.BOOL)) {
      return new SourceNode.Scalar(
          position, Json.NODES.booleanNode(Boolean.parseBoolean(node.getValue())));
    }
    return tag.equals(Tag.NULL)
        ? new SourceNode.Scalar(position, Json.NODES.nullNode())
        : tree.text(position, node.getValue());
  }

  private Position position(Optional<Mark> mark) {
    return mark.map(at -> new Position(file, at.getLine() + 1, at.getColumn() + 1))
        .orElse(Position.startOf(file));
  }

  /**
   * Turns off the library's handling of {@code <<}, which has no size limit. The reader merges keys
   * itself.
   */
  private static final class SchemaWithoutMergeKeys extends CoreSchema {
    private final ScalarResolver resolver = new CoreScalarResolver(false);

    @Override
    public ScalarResolver getScalarResolver() {
      return resolver;
    }
  }

  /**
   * Rejects two things that the library's composer accepts: nesting deep enough to overflow its
   * stack, and tags. YAML takes the {@code !} of an unquoted {@code ! x} for a tag and drops it,
   * which would turn a check into its opposite.
   */
  private final class ValidatingParser implements Parser {
    private final Parser parser;
    private final String text;
    private int depth;

    /**
     * The current position, in code points (as the parser counts) and as an index into the text.
     */
    private int codePoints;

    private int offset;

    ValidatingParser(Parser parser, String text) {
      this.text = text;
      this.parser = parser;
    }

    @Override
    public Event next() {
      Event event = parser.next();
      if (event instanceof CollectionStartEvent start) {
        SourceTreeBuilder.checkDepth(position(event.getStartMark()), ++depth);
        start.getTag().ifPresent(tag -> refuseTag(event));
      } else if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof ScalarEvent scalar) {
        scalar
            .getTag()
            .filter(tag -> !tag.equals(Tag.STR.getValue()))
            .ifPresent(tag -> refuseTag(event));
        if (scalar.isPlain() && LookalikeSpaces.findFirst(scalar.getValue()).isPresent()) {
          refuseLookalikeSpace(scalar);
        }
      }
      return event;
    }

    private void refuseLookalikeSpace(ScalarEvent scalar) {
      int start = advanceTo(scalar.getStartMark().orElseThrow());
      int end = advanceTo(scalar.getEndMark().orElseThrow());
      LookalikeSpaces.findInPlainScalar(text, start, end)
          .ifPresent(
              found -> {
                throw LookalikeSpaces.exceptionFor(file, text, found);
              });
    }

    private int advanceTo(Mark mark) {
      offset = text.offsetByCodePoints(offset, mark.getIndex() - codePoints);
      codePoints = mark.getIndex();
      return offset;
    }

    private void refuseTag(Event event) {
      throw new UnreadableSourceException(
          position(event.getStartMark()),
          "YAML reads a leading '!' as a tag. Put the whole value in quotes.");
    }

    @Override
    public boolean checkEvent(Event.ID choice) {
      return parser.checkEvent(choice);
    }

    @Override
    public Event peekEvent() {
      return parser.peekEvent();
    }

    @Override
    public boolean hasNext() {
      return parser.hasNext();
    }
  }
}
