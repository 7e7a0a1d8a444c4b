/** What can be known about a node without running it. Nothing here changes a loop. */
@NullMarked
package dev.weft.lowering.analysis;

import org.jspecify.annotations.NullMarked;
