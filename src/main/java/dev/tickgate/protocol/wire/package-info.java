/** Messages and their bytes, as docs/protocol.md gives them. Not public API. */
@NullMarked
package dev.tickgate.protocol.wire;

import org.jspecify.annotations.NullMarked;
