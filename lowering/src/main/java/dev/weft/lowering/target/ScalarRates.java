package dev.weft.lowering.target;

/** How much scalar code a core gets through in one cycle, which is what a kernel has to beat. */
public record ScalarRates(double operations, double loads, double stores) {
    /** Fitted to C2's code on a Zen 4. */
    public static final ScalarRates WIDE_CORE = new ScalarRates(4, 2.5, 1.1);
}
