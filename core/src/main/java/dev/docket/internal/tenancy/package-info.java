/**
 * Which log holds which tenant: a log's name, the directory's placements, and each log's own record
 * of its tenants. All their streams have the empty tenant.
 */
@NullMarked
package dev.docket.internal.tenancy;

import org.jspecify.annotations.NullMarked;
