/**
 * The cluster aggregate, with its commands, its events and the pure function that decides between
 * them, and the port that stores clusters.
 */
@NullMarked
package dev.docket.internal.admission.cluster;

import org.jspecify.annotations.NullMarked;
