/** The commands that take an action, explain its record and manage its effects. */
@NullMarked
package dev.docket.internal.cli.action;

import org.jspecify.annotations.NullMarked;
