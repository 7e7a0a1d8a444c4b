package dev.weft.lowering;

import dev.weft.lowering.ir.Rounding;
import java.util.function.Function;

/**
 * The user's choices that change what the compiler may do.
 *
 * @param rounding the floating-point freedom of the class with a given binary name, such as {@code com.acme.Dsp$Fir}
 * @param alwaysCheckTables whether to check at run time even the tables that are proved constant
 * @param force whether to take a method with a vectorized loop even if it is not expected to gain
 */
public record Settings(Function<String, Rounding> rounding, boolean alwaysCheckTables, boolean force) {
    public static final Settings DEFAULT = new Settings(className -> Rounding.STRICT, false, false);
}
