/** Users' own data in messages, as plain immutable Java values that keep every digit. */
@NullMarked
package dev.docket.value;

import org.jspecify.annotations.NullMarked;
