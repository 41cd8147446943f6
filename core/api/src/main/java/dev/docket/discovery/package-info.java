/**
 * The queries by which a client learns a program, and their answers: the manifest, the capabilities
 * of one actor, and the OpenAPI document.
 */
@NullMarked
package dev.docket.discovery;

import org.jspecify.annotations.NullMarked;
