/**
 * Compiles declarations into the linked model. These passes also run for every revision in the log,
 * and a log is unreadable unless all of them compile as they first did. So a pass may accept more,
 * but must never refuse more or build something else. The same holds for the packages that it uses.
 * A new restriction goes in {@code blueprint.check}.
 */
@NullMarked
package dev.docket.internal.blueprint.link;

import org.jspecify.annotations.NullMarked;
