/** The commands that speak the cluster protocol. */
@NullMarked
package dev.docket.internal.cli.graph;

import org.jspecify.annotations.NullMarked;
