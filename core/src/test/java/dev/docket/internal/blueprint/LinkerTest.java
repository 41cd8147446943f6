package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.error.Problem;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.blueprint.model.QualifiedField;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkerTest {
  private static final EffectiveBlueprint PROGRAM = LibraryProgram.linked();

  @Test
  void standardActionsExistThoughNothingDeclaresThem() {
    ActionDeclaration create = PROGRAM.actions().get("desk.loan.identity.create");

    assertThat(create.roles()).isEmpty();
    assertThat(create.inputs()).containsOnlyKeys("reader");
    assertThat(create.inputs().get("reader").required()).isTrue();
    assertThat(PROGRAM.actions().get("desk.loan.identity.delete").inputs()).isEmpty();
  }

  @Test
  void updateTakesNoImmutableFieldAndNeedsNone() {
    assertThat(PROGRAM.actions().get("desk.reader.identity.update").inputs().values())
        .extracting(Input::name, Input::required)
        .containsExactly(tuple("name", false));
  }

  @Test
  void anEntityNeedsNoIdentityFacet() {
    EffectiveBlueprint program = LibraryProgram.linked("loan:", "shelf:\\nloan:");

    assertThat(program.entity("desk.shelf").facets()).containsOnlyKeys("identity");
    assertThat(program.actions()).containsKey("desk.shelf.identity.create");
  }

  @Test
  void aRequiredFieldThatCreateSetsNeedNotBeSent() {
    String create = "create: {roles: [clerk]";

    assertThat(nameIsRequired(LibraryProgram.linked(create, create + ", set: {name: actor.id}")))
        .isFalse();
    assertThat(
            nameIsRequired(
                LibraryProgram.linked(create, create + ", set: {name: input.name.trim()}")))
        .isTrue();
  }

  @Test
  void formsFollowTheAuthorAndSlotsFollowNames() {
    Entity loan = PROGRAM.entity("desk.loan");

    assertThat(loan.fieldsAsAuthored())
        .extracting(Field::name)
        .containsExactly("reader", "lentOn", "state", "fee", "costly");
    assertThat(loan.fields().keySet())
        .containsExactly("fee", "lentOn", "reader", "state", "costly");
    assertThat(loan.fields().values()).extracting(Field::slot).containsExactly(0, 1, 2, 3, 4);
    assertThat(Input.asAuthored(PROGRAM.actions().get("desk.reader.identity.create").inputs()))
        .extracting(Input::name)
        .containsExactly("name", "card");
    assertThat(loan.field("lentOn").presentation().label()).isEqualTo("Lent on");
  }

  @Test
  void aFieldFollowsTheFieldsThatItReads() {
    EffectiveBlueprint program =
        LibraryProgram.linked(
            "lentOn:",
            "a: {type: boolean, derive: self.costly}\\nb: {type: date, initial: self.lentOn}\\nlentOn:");

    assertThat(program.entity("desk.loan").fields().keySet())
        .containsSubsequence("lentOn", "b", "costly", "a");
  }

  @Test
  void aCoarseSumIsRoundedFromAHiddenExactOne() {
    EffectiveBlueprint program = LibraryProgram.linked("scale: 2, sum", "scale: 1, sum");
    Entity reader = program.entity("desk.reader");

    assertThat(reader.field("fees").computation()).isEqualTo(new Computation.Rounded("fees:exact"));
    assertThat(reader.field("fees:exact").type()).isEqualTo(new FieldType.Decimal(2, null, null));
    assertThat(reader.fieldsAsAuthored()).extracting(Field::name).doesNotContain("fees:exact");
    assertThat(program.entity("desk.loan").rollups())
        .extracting(QualifiedField::field)
        .containsExactly("fees:exact", "open");
    assertThat(reader.referrers()).containsExactly(new QualifiedField("desk.loan", "reader"));
  }

  @Test
  void aGuardAppliesToEveryActionButThoseExcepted() {
    assertThat(
            PROGRAM.actions().values().stream()
                .filter(action -> !action.guards().isEmpty())
                .map(ActionDeclaration::name))
        .containsExactly(
            "desk.loan.identity.create",
            "desk.loan.identity.update",
            "desk.loan.identity.delete",
            "desk.loan.term.extend",
            "desk.loan.term.lose");
  }

  @Test
  void aCheckCarriesItsErrorUnderItsOwnToken() {
    ActionDeclaration extend = PROGRAM.actions().get("desk.loan.term.extend");
    List<Check> checks =
        List.of(
            PROGRAM.entity("desk.reader").invariants().get(0),
            extend.rules().get(0),
            ((Policy.Inline) extend.policies().get(0)).check());

    assertThat(checks)
        .extracting(Check::error)
        .extracting(Problem::code, Problem::status, Problem::token)
        .containsExactly(
            tuple("TOO_MANY", 422, "desk.reader.identity.few"),
            tuple("RULE_FAILED", 422, "desk.loan.term.extend.positive"),
            tuple("POLICY_DENIED", 403, "desk.small"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"desk.reader.reward", "reader.standing.reward", "reader.reward"})
  void aShortActionNameIsResolved(String name) {
    EffectiveBlueprint program = LibraryProgram.linked("desk.reader.standing.reward", name);

    assertThat(program.actions().get("desk.loan.term.end").then().get(0).call().action())
        .isEqualTo("desk.reader.standing.reward");
  }

  @Test
  void anInputWrittenToAGuardedRefTakesOnItsGuard() {
    EffectiveBlueprint program =
        LibraryProgram.linked(
            "costly: {", "heir: {type: ref, to: reader, allow: ref.card == actor.id}\\ncostly: {",
            "lose:",
                "hand: {input: {to: {type: ref, to: reader}}, set: {heir: input.to.id}}\\nlose:");

    var to = (FieldType.Ref) program.actions().get("desk.loan.term.hand").inputs().get("to").type();
    assertThat(to.allow().source()).isEqualTo("ref.card == actor.id");
  }

  @Test
  void whatIsRetiredIsGoneButRemembered() {
    EffectiveBlueprint program =
        LibraryProgram.linked(
            "loan:",
            "shelf: {retired: true}\\nloan:\\n  renamedFrom: lending",
            "lentOn:",
            "old: {type: date, retired: true}\\nlentOn:");

    assertThat(program.retired()).containsExactly("desk.loan.old", "desk.shelf");
    assertThat(program.entities()).containsOnlyKeys("desk.reader", "desk.loan");
    assertThat(program.entity("desk.loan").fields()).doesNotContainKey("old");
    assertThat(program.entity("desk.loan").renamedFrom()).isEqualTo("desk.lending");
  }

  @Test
  void aStoredProgramLinksAgainWithoutItsAdapters() {
    Installed installed =
        Json.MAPPER.readValue(
            Json.text(Installed.BUILT_IN.withPolicy("credit@2")), Installed.class);
    String text =
        LibraryProgram.edited("{check: input.days < 30}", "{use: credit@2, with: {floor: 1.50}}");
    EffectiveBlueprint program =
        new Linker(installed).link(ProgramSource.ofText("a.yaml", text)).orElseThrow();

    var bound =
        (Policy.External)
            Linker.relink(program.source())
                .actions()
                .get("desk.loan.term.extend")
                .policies()
                .get(0);

    assertThat(installed).isEqualTo(Installed.BUILT_IN.withPolicy("credit@2"));
    assertThat(bound.binding() + bound.with()).isEqualTo("credit@2{\"floor\":1.5}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          self.fee + 0.5 -> 3
          self.fee + 0.5 -> 1e-2
          self.fee + 0.5 -> null
          self.points + input.amount -> "round(input.amount * 1.5, 0)"
          self.points + input.amount -> next('points')
          input.days > 0 -> true
          id: self.reader, -> id: self.reader.id,
          self.open <= config.maxLoans -> "self.loans.all(l, l.fee < 5 && l.reader.id == self.id)"
          derive: self.fee > 10 -> derive: self.fee > 10, unique: true
          delay: P90D -> delay: P2W
          type: integer, value: 5} -> type: integer, value: 5}\\nfree: {type: list, of: date, value: [2026-01-01]}
          lose: { -> lose: {input: , rules: , then: ,
          """)
  void whatAuthorsWouldExpectLinks(String from, String to) {
    assertThat(LibraryProgram.faults(LibraryProgram.edited(from, to))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '`',
      textBlock =
          """
          self.reader.card == actor.id -> reader.card EQ <actor.id>
          self.reader.id == actor.id || 'clerk' in actor.roles -> (reader EQ <actor.id> or fixed <'clerk' in actor.roles>)
          !self.costly && has(self.reader.card) -> (not costly EQ <true> and has reader.card)
          today.addDays(-7) <= self.lentOn -> <today.addDays(-7)> LTE lentOn
          self.state in ['out', 'lost'] -> state IN <['out', 'lost']>
          self.id.startsWith(actor.tenant) -> id STARTS_WITH <actor.tenant>
          actor.id in [self.reader.card] -> (<actor.id> EQ reader.card and reader.card EQ reader.card)
          self.costly ? true : false -> (((costly EQ <true> and fixed <true>) or (not costly EQ <true> and fixed <false>)) or (costly EQ <true> and not costly EQ <true>))
          """)
  void whereIsLowered(String where, String lowered) {
    EffectiveBlueprint program =
        LibraryProgram.linked("self.reader.card == actor.id", '"' + where + '"');

    assertThat(show(program.entity("desk.loan").projections().get("mine").where()))
        .isEqualTo(lowered);
  }

  private static boolean nameIsRequired(EffectiveBlueprint program) {
    return program.actions().get("desk.reader.identity.create").inputs().get("name").required();
  }

  private static String show(Object part) {
    if (part instanceof RowFilter.And and) {
      return "(" + show(and.left()) + " and " + show(and.right()) + ")";
    } else if (part instanceof RowFilter.Or or) {
      return "(" + show(or.left()) + " or " + show(or.right()) + ")";
    } else if (part instanceof RowFilter.Not not) {
      return "not " + show(not.inner());
    } else if (part instanceof RowFilter.Compare compare) {
      return show(compare.left()) + " " + compare.relation() + " " + show(compare.right());
    } else if (part instanceof RowFilter.Has has) {
      return "has " + has.path();
    } else if (part instanceof RowFilter.RowIndependent fixed) {
      return "fixed <" + fixed.condition().source() + ">";
    }
    return part instanceof RowFilter.Column column
        ? column.path()
        : "<" + ((RowFilter.Parameter) part).value().source() + ">";
  }
}
