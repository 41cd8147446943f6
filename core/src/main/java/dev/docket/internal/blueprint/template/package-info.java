/**
 * HTML templates in a subset of Mustache. Parsing decides how each value is escaped, from where it
 * stands in the HTML, so rendering has no way to write a value as markup.
 */
@NullMarked
package dev.docket.internal.blueprint.template;

import org.jspecify.annotations.NullMarked;
