/**
 * Checks filters and groups against the types of fields. A caller's query and a projection that
 * declares {@code group} follow the same rules.
 */
@NullMarked
package dev.docket.internal.blueprint.query;

import org.jspecify.annotations.NullMarked;
