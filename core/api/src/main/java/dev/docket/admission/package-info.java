/**
 * The Open Engine Cluster Protocol as typed commands and queries, with their answers. Jackson
 * writes each answer in the protocol's form. A refusal carries one of {@link AdmissionError}'s
 * codes.
 */
@NullMarked
package dev.docket.admission;

import org.jspecify.annotations.NullMarked;
