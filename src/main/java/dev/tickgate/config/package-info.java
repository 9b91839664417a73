/** Typed, validated settings. docs/settings.md describes each key. */
@NullMarked
package dev.tickgate.config;

import org.jspecify.annotations.NullMarked;
