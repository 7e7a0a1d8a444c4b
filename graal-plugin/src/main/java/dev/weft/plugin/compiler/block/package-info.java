/** Methods that do one block of a cipher a call. They are lifted whole, and get a kernel in front of their body. */
@NullMarked
package dev.weft.plugin.compiler.block;

import org.jspecify.annotations.NullMarked;
