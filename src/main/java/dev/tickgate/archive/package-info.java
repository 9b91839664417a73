/** Keeps replay files. */
@NullMarked
package dev.tickgate.archive;

import org.jspecify.annotations.NullMarked;
