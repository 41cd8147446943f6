package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Constraints;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.blueprint.Entity;
import dev.docket.source.Node;
import dev.docket.source.ProgramSource;
import dev.docket.source.SourceFault;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Links programs against what is installed. Safe to share between threads. */
public final class Linker {
  private final Installed installed;

  public Linker(Installed installed) {
    this.installed = installed;
  }

  public Linking link(ProgramSource source) {
    return link(source, installed);
  }

  /**
   * Links {@link EffectiveBlueprint#source} again, whatever is installed now. The stored JSON must
   * have kept the order of its keys, which is the order of checks.
   *
   * <p>A log is unreadable unless every program in it links. So a check that is added or tightened
   * must apply only where {@link Context#installed} is present, which it is not here.
   */
  public static EffectiveBlueprint relink(JsonNode source) {
    return link(ProgramSource.ofJson(source), null).orElseThrow();
  }

  private static Linking link(ProgramSource source, @Nullable Installed installed) {
    var report = new Report(source);
    try {
      source.faults().forEach(fault -> report.add(fault.position(), "", fault.message()));
      // With part of the text unread, every name that it declares would be an error too.
      return source.faults().stream().anyMatch(SourceFault::fatal)
          ? new Linking.Refused(report.faults())
          : runPasses(source.root(), installed, report);
    } catch (Report.Halt halted) {
      return new Linking.Refused(report.faults());
    }
  }

  private static Linking runPasses(
      Node.Mapping root, @Nullable Installed installed, Report report) {
    var program = new Declaration(report, Grammar.PROGRAM, new Word("", root.position()), "", root);
    checkStorable(root, report);
    program.walk(NameRule::check);
    Outline outline = new Outliner(report, program).outline();
    var actionNames = new ActionNames(outline);
    var context =
        new Context(
            outline,
            new Expressions(report, outline),
            actionNames,
            new Catalog(outline, actionNames),
            installed);
    Map<String, Entity> entities = new Entities(context).link();
    Map<String, ActionDeclaration> actions = new Actions(context).link();
    checkUnusedFacets(program, context);
    String name = name(program);
    ZoneId timeZone = timeZone(program);
    if (!report.isClean()) {
      return new Linking.Refused(report.faults());
    }
    JsonNode source = Canonical.normal(root.toJson());
    var linked =
        new EffectiveBlueprint(
            name,
            Canonical.revision(source),
            source,
            List.copyOf(outline.roles()),
            timeZone,
            Collections.unmodifiableMap(outline.config().values()),
            context.catalog().modules(),
            entities,
            actions,
            Collections.unmodifiableSet(outline.retired()));
    if (installed != null) {
      new PathExposure(linked, report).check(outline);
    }
    return new Linking.Linked(linked, report.warnings());
  }

  /** Half a surrogate pair has no UTF-8 form, so two such programs could share a revision. */
  private static void checkStorable(Node node, Report report) {
    if (node instanceof Node.Sequence sequence) {
      sequence.items().forEach(item -> checkStorable(item, report));
    }
    Declaration.entriesOf(node).forEach(entry -> checkStorable(entry.value(), report));
    Stream.concat(
            Stream.ofNullable(Word.of(node)), Declaration.entriesOf(node).stream().map(Word::keyOf))
        .filter(word -> !Constraints.isStorable(word.text()))
        .forEach(
            word ->
                report.add(
                    word.position(), "", "Text must not hold U+0000 or half a surrogate pair."));
  }

  private static void checkUnusedFacets(Declaration program, Context context) {
    Set<Word> used =
        context.outline().entities().values().stream()
            .flatMap(entity -> entity.facets().values().stream())
            .map(facet -> facet.body().word())
            .collect(Collectors.toSet());
    program.children("facets").stream()
        .filter(facet -> !used.contains(facet.word()))
        .forEach(context.expressions()::checkUnused);
  }

  private static String name(Declaration program) {
    Word name = program.text("blueprint");
    if (name == null) {
      return "";
    }
    NameRule.checkFree(name, program);
    return name.text();
  }

  private static ZoneId timeZone(Declaration program) {
    Word zone = program.text("timeZone");
    try {
      return zone == null ? ZoneOffset.UTC : ZoneId.of(zone.text());
    } catch (DateTimeException unknown) {
      program.unknown(requireNonNull(zone), "time zone", ZoneId.getAvailableZoneIds());
      return ZoneOffset.UTC;
    }
  }
}
