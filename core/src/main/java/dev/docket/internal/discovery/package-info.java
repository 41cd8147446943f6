/**
 * Builds the manifest, the capabilities of one actor and the OpenAPI document from the linked
 * program.
 */
@NullMarked
package dev.docket.internal.discovery;

import org.jspecify.annotations.NullMarked;
