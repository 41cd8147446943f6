package dev.docket.internal.blueprint;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.ActionLinker;
import dev.docket.internal.blueprint.link.EntityLinker;
import dev.docket.internal.blueprint.link.ErrorCatalog;
import dev.docket.internal.blueprint.link.ExpressionLinker;
import dev.docket.internal.blueprint.link.LinkContext;
import dev.docket.internal.blueprint.link.PathExposureCheck;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.blueprint.source.SourceError;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.ActionNameResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTableBuilder;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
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

  public LinkResult link(ProgramSource source) {
    return link(ParsedSource.of(source), installed);
  }

  /**
   * Links {@link EffectiveBlueprint#source} again, whatever is installed now. The stored JSON must
   * have kept the order of its keys, which is the order of checks.
   *
   * <p>A log is unreadable unless every program in it links. So a check that is added or tightened
   * must apply only where {@link LinkContext#installed} is present, which it is not here.
   */
  public static EffectiveBlueprint relink(JsonNode source) {
    return link(ParsedSource.ofStored(source), null).orElseThrow();
  }

  private static LinkResult link(ParsedSource source, @Nullable Installed installed) {
    var diagnostics = new LinkDiagnostics(source);
    try {
      source.errors().forEach(fault -> diagnostics.error(fault.position(), "", fault.message()));
      // With part of the text unread, every name that it declares would be an error too.
      return source.errors().stream().anyMatch(SourceError::fatal)
          ? new LinkResult.Refused(diagnostics.errors())
          : runPasses(source.root(), installed, diagnostics);
    } catch (LinkDiagnostics.LimitExceeded halted) {
      return new LinkResult.Refused(diagnostics.errors());
    }
  }

  private static LinkResult runPasses(
      SourceNode.Mapping root, @Nullable Installed installed, LinkDiagnostics diagnostics) {
    var program =
        new Declaration(
            diagnostics, Grammar.PROGRAM, new SourceString("", root.position()), "", root);
    checkStorable(root, diagnostics);
    program.walk(NameRule::check);
    SymbolTable symbols = new SymbolTableBuilder(diagnostics, program).build();
    var actionNames = new ActionNameResolver(symbols);
    var context =
        new LinkContext(
            symbols,
            new ExpressionLinker(diagnostics, symbols),
            actionNames,
            new ErrorCatalog(symbols, actionNames),
            installed);
    Map<String, Entity> entities = new EntityLinker(context).link();
    Map<String, ActionDeclaration> actions = new ActionLinker(context).link();
    checkUnusedFacets(program, context);
    String name = name(program);
    ZoneId timeZone = timeZone(program);
    if (!diagnostics.hasNoErrors()) {
      return new LinkResult.Refused(diagnostics.errors());
    }
    JsonNode source = CanonicalForm.normalizeNumbers(root.toJson());
    var linked =
        new EffectiveBlueprint(
            name,
            CanonicalForm.revision(source),
            source,
            List.copyOf(symbols.roles()),
            timeZone,
            Collections.unmodifiableMap(symbols.config().values()),
            context.errorCatalog().modules(),
            entities,
            actions,
            Collections.unmodifiableSet(symbols.retired()));
    if (installed != null) {
      new PathExposureCheck(linked, diagnostics).check(symbols);
    }
    return new LinkResult.Linked(linked, diagnostics.warnings());
  }

  /** Half a surrogate pair has no UTF-8 form, so two such programs could share a revision. */
  private static void checkStorable(SourceNode node, LinkDiagnostics diagnostics) {
    if (node instanceof SourceNode.Sequence sequence) {
      sequence.items().forEach(item -> checkStorable(item, diagnostics));
    }
    Declaration.entriesOf(node).forEach(entry -> checkStorable(entry.value(), diagnostics));
    Stream.concat(
            Stream.ofNullable(SourceString.of(node)),
            Declaration.entriesOf(node).stream().map(SourceString::keyOf))
        .filter(word -> !FieldConstraints.isStorable(word.text()))
        .forEach(
            word ->
                diagnostics.error(
                    word.position(), "", "Text must not hold U+0000 or half a surrogate pair."));
  }

  private static void checkUnusedFacets(Declaration program, LinkContext context) {
    Set<SourceString> used =
        context.symbols().entities().values().stream()
            .flatMap(entity -> entity.facets().values().stream())
            .map(facet -> facet.body().nameInSource())
            .collect(Collectors.toSet());
    program.children("facets").stream()
        .filter(facet -> !used.contains(facet.nameInSource()))
        .forEach(context.expressions()::checkUnused);
  }

  private static String name(Declaration program) {
    SourceString name = program.text("blueprint");
    if (name == null) {
      return "";
    }
    NameRule.checkFreeForm(name, program);
    return name.text();
  }

  private static ZoneId timeZone(Declaration program) {
    SourceString zone = program.text("timeZone");
    try {
      return zone == null ? ZoneOffset.UTC : ZoneId.of(zone.text());
    } catch (DateTimeException unknown) {
      program.reportUnknown(requireNonNull(zone), "time zone", ZoneId.getAvailableZoneIds());
      return ZoneOffset.UTC;
    }
  }
}
