package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;

/** A call that a program declares, under {@code then} or in an effect, with its action resolved. */
public record CallSite(ActionSymbol caller, Declaration declared, ActionSymbol callee) {}
