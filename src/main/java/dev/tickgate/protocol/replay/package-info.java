/** The replay file format. docs/replays.md describes it. */
@NullMarked
package dev.tickgate.protocol.replay;

import org.jspecify.annotations.NullMarked;
