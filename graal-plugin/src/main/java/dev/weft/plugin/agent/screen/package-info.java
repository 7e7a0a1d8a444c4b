/**
 * A cheap look at bytecode and its profile, which keeps most hot methods from ever loading Graal.
 */
@NullMarked
package dev.weft.plugin.agent.screen;

import org.jspecify.annotations.NullMarked;
