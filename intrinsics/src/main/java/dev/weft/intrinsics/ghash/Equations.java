package dev.weft.intrinsics.ghash;

import java.util.HashMap;
import java.util.Map;

/** Sums of the key's bits that are required to be zero, in echelon form. */
final class Equations {
    /** By the last of their terms. */
    private final Map<Integer, Bit> rows = new HashMap<>();

    int rank() {
        return rows.size();
    }

    /** Requires that an element is zero, and says whether that did not follow already. */
    boolean add(Element zero) {
        int before = rank();
        zero.coefficients().forEach(this::add);
        return rank() > before;
    }

    private void add(Bit sum) {
        Bit rest = sum;
        while (!rest.isZero()) {
            if (!rest.isKnown()) {
                // Too long to follow. A row of its own, which nothing matches, has it checked.
                rows.put(-1 - rank(), rest);
                return;
            }
            Bit row = rows.putIfAbsent(rest.key(rest.size() - 1), rest);
            rest = row == null ? Bit.ZERO : rest.xor(row);
        }
    }
}
