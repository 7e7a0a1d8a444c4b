package dev.weft.plugin.compiler.tables;

/** Code outside the nest of a table. */
class Elsewhere {
    static int[] kept = {1};

    static int[] make() {
        return new int[] {1, 2};
    }

    static int[] makeAndKeep() {
        int[] made = make();
        kept = made;
        return made;
    }

    static int first(int[] array) {
        return array[0];
    }

    int read(int[] array) {
        return array[0];
    }
}
