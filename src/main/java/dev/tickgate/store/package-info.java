/** Who owns a room and what it has committed. */
@NullMarked
package dev.tickgate.store;

import org.jspecify.annotations.NullMarked;
