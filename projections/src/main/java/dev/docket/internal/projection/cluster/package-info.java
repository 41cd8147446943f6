/** The read model of clusters, and the admission store that combines it with the event log. */
@NullMarked
package dev.docket.internal.projection.cluster;

import org.jspecify.annotations.NullMarked;
