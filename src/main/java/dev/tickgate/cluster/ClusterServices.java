package dev.tickgate.cluster;

import java.time.InstantSource;

/** What all parts of one node's cluster logic share. */
public record ClusterServices(
    Grid grid, GridStore store, InstantSource clock, ClusterMetrics metrics) {}
