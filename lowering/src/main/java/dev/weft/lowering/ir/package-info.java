/** The loop IR: what one iteration computes, as a DAG of interned nodes. */
@NullMarked
package dev.weft.lowering.ir;

import org.jspecify.annotations.NullMarked;
