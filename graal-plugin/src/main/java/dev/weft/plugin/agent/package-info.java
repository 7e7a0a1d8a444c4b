/** What stays in a program's JVM for as long as it runs. It finds hot methods, and needs no Graal. */
@NullMarked
package dev.weft.plugin.agent;

import org.jspecify.annotations.NullMarked;
