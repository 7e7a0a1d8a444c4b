package dev.weft.lowering.ir;

/** The freedom that the user gave to the class in which a floating-point operation is written. */
public enum Rounding {
    STRICT(0),
    /** A product and a sum may round once. */
    CONTRACT(1),
    /** That, and sums may be reordered. */
    REORDER(2);

    private final int immediate;

    Rounding(int immediate) {
        this.immediate = immediate;
    }

    /** The freedom of a floating-point ADD, SUB, MUL or FMA. */
    public static Rounding of(Node node) {
        return node.immediate() == 0 ? STRICT : node.immediate() == 1 ? CONTRACT : REORDER;
    }

    public int immediate() {
        return immediate;
    }
}
