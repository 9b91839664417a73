package dev.tickgate.gateway;

import dev.tickgate.config.Origins;
import dev.tickgate.web.Listening;
import dev.tickgate.web.Site;

/** How a node's ports meet the outside. */
public record Edge(Listening listening, Origins origins, Site demo) {}
