/**
 * What a client needs in order to know no domain: the manifest, one actor's capabilities, and the
 * OpenAPI document. All three are worked out from the linked program.
 */
@NullMarked
package dev.docket.internal.discovery;

import org.jspecify.annotations.NullMarked;
