/** Where the program's time goes, and whether a core is left over. */
@NullMarked
package dev.weft.plugin.agent.time;

import org.jspecify.annotations.NullMarked;
