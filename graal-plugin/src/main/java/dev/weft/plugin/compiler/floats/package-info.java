/** Scalar multiply-adds: the freedom to fuse them, their fusion, and their chains. */
@NullMarked
package dev.weft.plugin.compiler.floats;

import org.jspecify.annotations.NullMarked;
