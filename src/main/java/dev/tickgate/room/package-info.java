/** The rules of one match. No clock, thread or socket: see {@link dev.tickgate.room.Room}. */
@NullMarked
package dev.tickgate.room;

import org.jspecify.annotations.NullMarked;
