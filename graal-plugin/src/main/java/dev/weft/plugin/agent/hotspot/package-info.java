/**
 * What Weft needs from HotSpot and JVMCI does not offer: a list of the compiled code, and what each piece inlined.
 */
@NullMarked
package dev.weft.plugin.agent.hotspot;

import org.jspecify.annotations.NullMarked;
