/** The grid and the clustered event bus on embedded Hazelcast. No other package imports it. */
@NullMarked
package dev.tickgate.cluster.hazelcast;

import org.jspecify.annotations.NullMarked;
