/**
 * The store of several nodes. Its logic sees only a {@link dev.tickgate.cluster.Grid}; the
 * subpackage {@code hazelcast} is the one place that knows what provides it.
 */
@NullMarked
package dev.tickgate.cluster;

import org.jspecify.annotations.NullMarked;
