/** The beans behind the auto-configuration of an embedded Docket. */
@NullMarked
package dev.docket.internal.assembly.spring;

import org.jspecify.annotations.NullMarked;
