/** Methods that are straight-line code. They are lifted whole, and get a kernel in front of their body. */
@NullMarked
package dev.weft.plugin.compiler.block;

import org.jspecify.annotations.NullMarked;
