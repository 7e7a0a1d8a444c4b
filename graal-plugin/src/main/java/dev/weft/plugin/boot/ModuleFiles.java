package dev.weft.plugin.boot;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.CodeSigner;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/** The files of a module. An open jar keeps its index in the heap, so it can be closed between uses. */
final class ModuleFiles {
    private final ModuleReference module;
    private final CodeSource source;
    private @Nullable ModuleReader reader;

    ModuleFiles(ModuleReference module) {
        this.module = module;
        try {
            source = new CodeSource(module.location().orElseThrow().toURL(), (CodeSigner[]) null);
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A class is put in an AOT cache only if it names its jar. */
    CodeSource source() {
        return source;
    }

    synchronized byte @Nullable [] read(String path) {
        try {
            if (reader == null) {
                reader = module.open();
            }
            try (InputStream file = reader.open(path).orElse(null)) {
                return file == null ? null : file.readAllBytes();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Not a {@code jar:} URL, whose jar the JDK would keep open for good. */
    @SuppressWarnings("deprecation") // Its replacement is newer than Java 11.
    @Nullable
    URL url(String path) throws MalformedURLException {
        byte[] bytes = read(path);
        if (bytes == null) {
            return null;
        }
        return new URL("weft", null, -1, path, new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() {
                        return new ByteArrayInputStream(bytes);
                    }
                };
            }
        });
    }

    synchronized void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
