package dev.weft.plugin.agent.hotspot;

/**
 * A piece of compiled code, as it was when seen. It may be gone by now.
 *
 * @param id unique, and given out in the order in which compilations were requested
 * @param tier 1 to 3 for C1, and 4 for C2 and Weft
 * @param method the address of the method that was compiled
 * @param entryBci where a running loop enters this code, or -1 for code that a call enters
 */
public record Nmethod(long address, int id, int tier, long method, int entryBci) {
    public static final int PROFILING_TIER = 3;
    public static final int TOP_TIER = 4;
}
