/** What the node's ports have in common: TLS, the PROXY protocol, and pages from the jar. */
@NullMarked
package dev.tickgate.web;

import org.jspecify.annotations.NullMarked;
