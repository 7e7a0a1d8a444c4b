package dev.weft.lowering;

import dev.weft.lowering.ir.Rounding;
import java.util.function.Function;

/**
 * The user's choices that change what the compiler may do.
 *
 * @param rounding the floating-point freedom of the class with a given binary name, such as {@code com.acme.Dsp$Fir}
 * @param alwaysCheckTables whether to allow for writes that no bytecode shows, as by reflection; if not, a table may be
 *     proved constant
 * @param force whether to take a method with a vectorized loop even if it is not expected to gain
 */
public record Settings(
        Function<String, Rounding> rounding, boolean alwaysCheckTables, boolean force, Switches switches) {
    public static final Settings DEFAULT = new Settings(className -> Rounding.STRICT, true, false, Switches.NONE);

    public Settings withProvedTables() {
        return new Settings(rounding, false, force, switches);
    }
}
