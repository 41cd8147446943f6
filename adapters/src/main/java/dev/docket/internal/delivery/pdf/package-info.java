/**
 * Lays out HTML as a PDF, with no access to the network, to files or to the machine's fonts. Its
 * libraries are loaded at the first document.
 */
@NullMarked
package dev.docket.internal.delivery.pdf;

import org.jspecify.annotations.NullMarked;
