package dev.weft.benchmarks.overhead;

/** A program that does a fixed amount of work and ends. It prints its result, its CPU time and its time for a round. */
final class Job {
    private static final int PIXELS = 4096;

    enum Kind {
        ONE_LOOP("all one loop", 0, 500_000),
        MINOR_LOOP("a minor loop", 20_000, 40_000);

        final String title;
        /** About a second's worth. */
        final int sizingRounds;

        private final int scalarSteps;

        Kind(String title, int scalarSteps, int sizingRounds) {
            this.sizingRounds = sizingRounds;
            this.title = title;
            this.scalarSteps = scalarSteps;
        }
    }

    private Job() {}

    private static void toGray(byte[] rgb, byte[] gray) {
        for (int i = 0; i < gray.length; i++) {
            gray[i] = (byte) (((rgb[3 * i] & 255) + 2 * (rgb[3 * i + 1] & 255) + (rgb[3 * i + 2] & 255)) >> 2);
        }
    }

    private static long stretch(long seed, int steps) {
        long hash = seed;
        for (int i = 0; i < steps; i++) {
            hash = (hash ^ (hash >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        return hash;
    }

    private static long round(long hash, byte[] rgb, byte[] gray, int steps) {
        rgb[(int) (hash & (PIXELS - 1))] = (byte) hash;
        toGray(rgb, gray);
        return stretch(31 * hash + gray[(int) (hash & (PIXELS - 1)) / 3] + 1, steps);
    }

    public static void main(String[] args) {
        int steps = Kind.valueOf(args[0]).scalarSteps;
        long rounds = Long.parseLong(args[1]);
        byte[] rgb = new byte[3 * PIXELS];
        byte[] gray = new byte[PIXELS];
        long hash = 1;
        long start = System.nanoTime();
        for (long i = 0; i < rounds; i++) {
            hash = round(hash, rgb, gray, steps);
        }
        long perRound = (System.nanoTime() - start) / rounds;
        System.out.println(hash);
        System.out.println(
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis());
        System.out.println(perRound);
    }
}
