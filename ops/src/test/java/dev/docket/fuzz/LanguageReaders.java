package dev.docket.fuzz;

import static dev.docket.fuzz.FuzzTarget.require;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DATE;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.DYNAMIC;
import static dev.docket.internal.blueprint.expression.ValueType.Scalar.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.model.Cron;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.template.LocalFormats;
import dev.docket.internal.blueprint.template.Template;
import dev.docket.internal.blueprint.template.TemplateException;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Attribute;

/** The targets that read a program, or a piece of one. */
final class LanguageReaders {
  private static final Linker LINKER = new Linker(Installed.BUILT_IN);
  private static final LocalFormats FORMATS = new LocalFormats(Locale.GERMAN, ZoneOffset.UTC);
  private static final Template PARTIAL = Template.parse("part", "<b>{{a}}</b>", FORMATS, null);
  private static final String MARKUP = "x\" y=' z ' --></title></style><i>&lt;";

  /** Its clocks change by half an hour. */
  private static final String SCHEDULE =
      """
      {"blueprint": "p", "timeZone": "Australia/Lord_Howe", "modules": {"m": {
        "schedules": {"s": {"cron": %s, "action": "e.delete"}},
        "entities": {"e": {"facets": {"identity": {"fields": {"n": {"type": "integer"}},
          "actions": {"create": {"roles": ["*"]}, "delete": {"roles": ["docket:system"]}}}}}}}}}""";

  private LanguageReaders() {}

  /** A program that links must link to the same revision once it is stored. */
  static boolean program(byte[] input) {
    Optional<EffectiveBlueprint> linked = link(new String(input, UTF_8));
    linked.ifPresent(
        program ->
            require(
                Linker.relink(program.source()).revision().equals(program.revision()),
                "another revision"));
    return linked.isPresent();
  }

  private static Optional<EffectiveBlueprint> link(String text) {
    LinkResult result =
        LINKER.link(ProgramSource.ofText(text.startsWith("{") ? "fuzz.json" : "fuzz.yaml", text));
    if (result instanceof LinkResult.Refused refused) {
      require(!refused.render().isBlank(), refused);
      return Optional.empty();
    }
    return Optional.of(result.orElseThrow());
  }

  static boolean expression(byte[] input) {
    try {
      new ExpressionCompiler(Map.of())
          .compile(
              new String(input, UTF_8),
              Map.of("now", TIMESTAMP, "today", DATE, "result", DYNAMIC),
              true)
          .evaluate(new Variables(new StepBudget(200_000)));
      return true;
    } catch (InvalidExpressionException | ExpressionFailure | StepBudget.Exhausted refusal) {
      return false;
    }
  }

  /** Values that hold markup must give the same elements and attributes as plain ones. */
  static boolean template(byte[] input) {
    try {
      var template =
          Template.parse("fuzz", new String(input, UTF_8), FORMATS, (name, offset) -> PARTIAL);
      List<String> plain = structure(template, "x");
      require(plain.equals(structure(template, MARKUP)), plain);
      return true;
    } catch (TemplateException refusal) {
      return false;
    }
  }

  private static List<String> structure(Template template, String value) {
    String data =
        """
        {"a": %1$s, "url": %2$s, "n": "-1234.50", "d": "2030-01-02", "t": "2030-01-02T03:04:05Z",
         "no": false, "e": "", "l": [{"a": %1$s}, {"n": 1}], "m": {"a": %1$s}}"""
            .formatted(Json.text(value), Json.text("https://example.test/" + value));
    return Jsoup.parse(template.render(Json.parse(data))).stream()
        .map(
            element ->
                element.tagName()
                    + element.attributes().asList().stream().map(Attribute::getKey).toList())
        .toList();
  }

  /** Firings must advance, across a change of the clocks, and be found again from the far end. */
  static boolean cron(byte[] input) {
    Optional<EffectiveBlueprint> linked =
        link(SCHEDULE.formatted(Json.text(new String(input, UTF_8))));
    if (linked.isEmpty()) {
      return false;
    }
    Cron cron = linked.orElseThrow().schedules().values().iterator().next().cron();
    Instant first = cron.next(Instant.parse("2030-04-06T14:58:00Z"));
    Instant second = cron.next(first);
    Instant third = cron.next(second);
    require(first.isBefore(second) && second.isBefore(third), List.of(first, second, third));
    require(cron.latest(first, third.minusSeconds(1)).equals(second), second);
    return true;
  }

  private record Variables(StepBudget budget) implements EvaluationScope {
    @Override
    public Object variable(String name) {
      return switch (name) {
        case "now" -> Instant.parse("2026-03-01T23:30:00Z");
        case "today" -> LocalDate.parse("2026-03-01");
        default ->
            Map.of(
                "n",
                Long.MAX_VALUE,
                "d",
                new BigDecimal("2.50"),
                "s",
                "Straße \uD83D\uDE00",
                "l",
                List.of(1L, "a"));
      };
    }

    @Override
    public long next(String sequence) {
      return 1;
    }
  }
}
