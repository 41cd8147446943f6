/**
 * A cluster's events, the pure rules that decide them, the aggregate that keeps them, and the port
 * that stores them.
 */
@NullMarked
package dev.docket.internal.admission.cluster;

import org.jspecify.annotations.NullMarked;
