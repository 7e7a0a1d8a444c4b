package dev.weft.intrinsics.aes;

import dev.weft.lowering.ir.Node;
import dev.weft.lowering.ir.Op;

/** An index as something plus a constant. The base of a constant index is zero. */
record Sum(Node base, long constant) {
    static Sum of(Node index) {
        if (index.isConstant()) {
            return new Sum(index.constant(0), index.immediate());
        }
        return index.is(Op.ADD) && index.arg(1).isConstant()
                ? new Sum(index.arg(0), index.arg(1).immediate())
                : new Sum(index, 0);
    }
}
