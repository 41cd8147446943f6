/** What a caller may ask of a projection, and the record that answers it. */
@NullMarked
package dev.docket.query;

import org.jspecify.annotations.NullMarked;
