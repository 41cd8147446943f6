/** The commands for tenants and the logs that hold them. */
@NullMarked
package dev.docket.internal.cli.tenant;

import org.jspecify.annotations.NullMarked;
