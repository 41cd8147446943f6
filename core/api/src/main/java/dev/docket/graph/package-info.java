/**
 * Graph specifications of the Open Engine protocol as values: how they are decoded and stored, what
 * makes two of them the same, and the ports through which one is verified. Nothing here runs a
 * node.
 */
@NullMarked
package dev.docket.graph;

import org.jspecify.annotations.NullMarked;
