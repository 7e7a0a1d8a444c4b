/** What passes between the agent and the compiler. None of it may point back to the compiler's class loader. */
@NullMarked
package dev.weft.plugin.agent.bridge;

import org.jspecify.annotations.NullMarked;
