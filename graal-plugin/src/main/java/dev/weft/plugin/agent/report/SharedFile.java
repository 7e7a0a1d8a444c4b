package dev.weft.plugin.agent.report;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A file of lines that several JVMs may write at once, as when they inherit one {@code JAVA_TOOL_OPTIONS}. A JVM that
 * finds no other using the file empties it. Each line is one appending write, which the kernel keeps whole.
 *
 * <p>A JVM shows that it uses the file by shared locks, which end with the process however it ends.
 */
final class SharedFile {
    /**
     * A process loses its locks on a file when it closes any descriptor of it, as a program does that reads its own
     * report. So a second lock is held on a device that programs have no use for, at an offset that stands for the file.
     * That leaves nothing on disk. The lock on the file itself is for JVMs in other containers, with other devices.
     */
    private static final File STAND_IN = new File("/dev/full");

    /** Another JVM holds a lock exclusively only while it empties the file. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final FileOutputStream out;

    /** Kept, because the collector would close them. */
    private final List<FileChannel> lockable = new ArrayList<>();

    SharedFile(Path path) throws IOException {
        out = new FileOutputStream(path.toFile(), true);
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            return;
        }
        openForLocking(STAND_IN);
        openForLocking(path.toFile());
        long offset = Integer.toUnsignedLong(attributes.fileKey().hashCode());
        emptyIfAlone(offset);
        for (FileChannel channel : lockable) {
            share(channel, offset);
        }
    }

    void append(byte[] line) throws IOException {
        out.write(line);
    }

    private void openForLocking(File file) {
        try {
            if (file.exists()) {
                lockable.add(new RandomAccessFile(file, "rw").getChannel());
            }
        } catch (IOException _) {
            // The other lock must do.
        }
    }

    private void emptyIfAlone(long offset) throws IOException {
        List<FileLock> held = new ArrayList<>();
        try {
            for (FileChannel channel : lockable) {
                if (isTaken(channel, offset, false, held)) {
                    return;
                }
            }
            out.getChannel().truncate(0);
        } finally {
            for (FileLock lock : held) {
                lock.release();
            }
        }
    }

    private static void share(FileChannel channel, long offset) {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (isTaken(channel, offset, true, new ArrayList<>()) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    /** Whether another's lock is in the way. If not, this one joins {@code held}, where the file system has locks. */
    private static boolean isTaken(FileChannel channel, long offset, boolean shared, List<FileLock> held) {
        try {
            FileLock lock = channel.tryLock(offset, 1, shared);
            if (lock == null) {
                return true;
            }
            held.add(lock);
            return false;
        } catch (OverlappingFileLockException _) {
            return !shared; // This JVM already has the shared lock.
        } catch (IOException _) {
            return false;
        }
    }
}
