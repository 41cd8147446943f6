/** The commands that take an action, read what it recorded and manage its effects. */
@NullMarked
package dev.docket.internal.cli.action;

import org.jspecify.annotations.NullMarked;
