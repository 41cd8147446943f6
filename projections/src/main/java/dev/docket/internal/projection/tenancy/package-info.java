/** The read models of logs and tenants, and the check that keeps a log to its own tenants. */
@NullMarked
package dev.docket.internal.projection.tenancy;

import org.jspecify.annotations.NullMarked;
