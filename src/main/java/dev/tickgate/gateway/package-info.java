/** Client connections: transports, limits, liveness and read positions. */
@NullMarked
package dev.tickgate.gateway;

import org.jspecify.annotations.NullMarked;
