package dev.weft.lowering.target;

import java.util.List;

/**
 * Where a CPU's SHA instructions want their words. Each list names the word in each lane, lowest lane first.
 *
 * @param sha1 for a to d, and for four words of the schedule alike
 * @param upper for one half of SHA-256's state, where a is 0 and h is 7; its schedule is always in order
 */
public record ShaLanes(List<Integer> sha1, List<Integer> upper, List<Integer> lower) {}
