package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.FunctionTable;
import dev.docket.internal.blueprint.grammar.CanonicalForm;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.InboundRoute;
import dev.docket.internal.blueprint.model.ModuleDeclaration;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.ActionNameResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTableBuilder;
import dev.docket.internal.blueprint.template.LocalFormats;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What compiling found out about a program. After an error, the linked parts are incomplete.
 *
 * @param memberDependentFields the tokens of the fields that a change to another instance can
 *     change
 */
public record CompiledProgram(
    Declaration declared,
    LinkDiagnostics diagnostics,
    SymbolTable symbols,
    StructTypes structs,
    ExpressionLinker expressions,
    FunctionTable functions,
    List<CallSite> calls,
    Set<String> memberDependentFields,
    ZoneId timeZone,
    Locale locale,
    Map<String, ModuleDeclaration> modules,
    Map<String, Entity> entities,
    Map<String, ActionDeclaration> actions,
    Map<String, InboundRoute> inbound,
    Map<String, Schedule> schedules) {

  /** A BCP 47 tag: a language, then optionally a script, a region and a type of collation. */
  private static final Pattern LOCALE =
      Pattern.compile("(?i)[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-[0-9]{3})?(-u-co-[a-z]{3,8})?");

  /** Runs the passes. Errors go to the diagnostics, and a limit throws. */
  public static CompiledProgram compile(SourceNode.Mapping root, LinkDiagnostics diagnostics) {
    var program =
        new Declaration(
            diagnostics, Grammar.PROGRAM, new SourceString("", root.position()), "", root);
    program.walk(each -> {}); // Creating a declaration validates its keys.
    SymbolTable symbols = new SymbolTableBuilder(diagnostics, program).build();
    var structs = new StructTypes(symbols);
    var actionNames = new ActionNameResolver(symbols);
    var expressions = new ExpressionLinker(diagnostics, structs, symbols.modules().keySet());
    FunctionTable functions = new FunctionLinker(symbols, structs, expressions).link();
    var errors = new ErrorCatalog(symbols, actionNames);
    var context =
        new LinkContext(symbols, structs, expressions, actionNames, errors, new ArrayList<>());
    Locale locale = locale(program);
    var computations = new ComputationLinker(context, new MemberOrderLinker(context, locale));
    ZoneId timeZone = timeZone(program);
    return new CompiledProgram(
        program,
        diagnostics,
        symbols,
        structs,
        context.expressions(),
        functions,
        context.calls(),
        computations.memberDependentFields(),
        timeZone,
        locale,
        context.errorCatalog().modules(),
        new EntityLinker(context, computations).link(),
        new ActionLinker(
                context, new LocalFormats(locale, timeZone), new PublicationLinker(program))
            .link(),
        new InboundLinker(context).link(),
        new ScheduleLinker(context, timeZone).link());
  }

  /** The linked program. There must be no errors. */
  public EffectiveBlueprint toBlueprint() {
    JsonNode source = CanonicalForm.normalizeNumbers(declared.source().toJson());
    return new EffectiveBlueprint(
        requireNonNull(declared.string("blueprint")),
        CanonicalForm.revision(source),
        source,
        List.copyOf(symbols.roles()),
        timeZone,
        locale,
        Collections.unmodifiableMap(symbols.config().values()),
        modules,
        entities,
        actions,
        inbound,
        schedules,
        Collections.unmodifiableSet(symbols.retired()),
        personal(),
        functions);
  }

  private static Locale locale(Declaration program) {
    String tag = program.string("locale");
    if (tag == null || tag.equals("root")) {
      return Locale.ROOT;
    }
    tag = tag.replace('_', '-');
    Locale locale = Locale.forLanguageTag(tag);
    String language = locale.getLanguage();
    if (!LOCALE.matcher(tag).matches()) {
      program.errorInValue(
          "locale",
          "'locale' is a language tag with no extension but -u-co-, such as sv, pt-BR or de-u-co-phonebk.");
    } else if (language.length() == 2 && !List.of(Locale.getISOLanguages()).contains(language)) {
      program.errorInValue(
          "locale",
          "'%s' is not a language's code, which may differ from its country's: Danish is da."
              .formatted(language));
    }
    return locale;
  }

  /** There must be no errors. */
  public PersonalMarks personal() {
    return new PersonalMarks(entities, symbols.personal());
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
