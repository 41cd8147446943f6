package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import org.jspecify.annotations.Nullable;

/**
 * A call that a program declares, with its action resolved.
 *
 * @param caller null if a module declares it outside any action
 */
public record CallSite(@Nullable ActionSymbol caller, Declaration declared, ActionSymbol callee) {}
