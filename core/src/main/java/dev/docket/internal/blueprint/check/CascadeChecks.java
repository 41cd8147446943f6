package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that the commands which a ref's {@code onDelete} sends can succeed. */
final class CascadeChecks {
  private CascadeChecks() {}

  static void run(CompiledProgram program) {
    program.actions().values().stream()
        .flatMap(action -> action.cascades().stream())
        .forEach(cascade -> check(cascade, program.symbols()));
  }

  private static void check(Cascade cascade, SymbolTable symbols) {
    EntitySymbol entity = symbols.entity(cascade.entity());
    FieldSymbol ref = requireNonNull(entity.fields().get(cascade.ref()));
    ActionSymbol callee = requireNonNull(symbols.actions().get(cascade.call().action()));
    Stream.concat(
            cascade.clears() ? whyNotClearable(entity, ref).stream() : Stream.empty(),
            whyNotCallable(callee).stream())
        .findFirst()
        .ifPresent(reason -> ref.declared().errorInValue("onDelete", reason));
  }

  private static Optional<String> whyNotClearable(EntitySymbol entity, FieldSymbol ref) {
    if (ref.isRequired() || ref.isImmutable()) {
      return Optional.of(
          "A ref that is required or immutable cannot be cleared. Use 'cascade', or leave 'onDelete' out to refuse the delete.");
    }
    return entity.fields().values().stream()
        .filter(field -> ref.name().equals(field.declared().string("personal")))
        .findFirst()
        .map(
            field ->
                "Clearing this ref would leave the personal %s with no subject to erase it."
                    .formatted(field.declared()));
  }

  private static Optional<String> whyNotCallable(ActionSymbol callee) {
    if (callee.declared().children("evidence").stream().anyMatch(each -> !each.mentions("when"))) {
      return Optional.of(callee.name() + " always needs evidence, which only a caller can send.");
    }
    return callee.inputs().values().stream()
        .filter(InputSymbol::required)
        .findFirst()
        .map(
            input ->
                "%s needs the input '%s', which 'onDelete' cannot send. Give it a default."
                    .formatted(callee.name(), input.declared().name()));
  }
}
