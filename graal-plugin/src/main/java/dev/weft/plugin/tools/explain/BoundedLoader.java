package dev.weft.plugin.tools.explain;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.util.List;

/** Refuses a huge class file by its stated size, before reading any of it. The JDK reads no more than is stated. */
final class BoundedLoader extends URLClassLoader {
    private static final int LIMIT_MEGABYTES = 16;

    /** A linkage error, so that it also comes out of the loading of a class that needs the huge one. */
    static final class TooLarge extends LinkageError {
        private static final long serialVersionUID = 1;

        TooLarge(String file, long bytes) {
            super(file + " has " + bytes + " bytes, and the limit for a class file is " + LIMIT_MEGABYTES + " MB");
        }
    }

    BoundedLoader(List<URL> path) {
        super(path.toArray(URL[]::new), getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        URL location = findResource(file);
        try {
            long size = location == null ? 0 : size(location);
            if (size > LIMIT_MEGABYTES << 20) {
                throw new TooLarge(file, size);
            }
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
        return super.findClass(name);
    }

    private static long size(URL location) throws IOException {
        URLConnection connection = location.openConnection();
        // Asking for the length opens the file, and only its stream can close it.
        try (InputStream _ = connection.getInputStream()) {
            return connection.getContentLengthLong();
        }
    }
}
