/** Who is asking: the verified actor, and the roles that Docket itself gives meaning to. */
@NullMarked
package dev.docket.identity;

import org.jspecify.annotations.NullMarked;
