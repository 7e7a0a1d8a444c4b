package dev.weft.targets.arm.backend;

import dev.weft.targets.arm.isa.Register.Bank;
import java.util.List;

/** The registers that may be allocated, with those first that a function need not save. */
record RegisterFile(List<Integer> core, List<Integer> vector) {
    static final RegisterFile NEON = new RegisterFile(
            List.of(0, 1, 2, 3, 14, 4, 5, 6, 7, 8, 9, 10, 11),
            List.of(8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));

    /** LR counts the rounds of a loop. */
    static final RegisterFile MVE =
            new RegisterFile(List.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), List.of(0, 1, 2, 3, 4, 5, 6, 7));

    List<Integer> of(Bank bank) {
        return bank == Bank.CORE ? core : vector;
    }
}
