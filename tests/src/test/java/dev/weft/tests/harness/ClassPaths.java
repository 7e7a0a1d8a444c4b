package dev.weft.tests.harness;

import java.net.URISyntaxException;
import java.nio.file.Path;

/** Class path entries for the programs that tests start. */
public final class ClassPaths {
    private ClassPaths() {}

    /** The jar or directory that a class was loaded from. */
    public static String locationOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
