package dev.weft.plugin.tools.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** Weft's version, as Maven recorded it in the jar. */
final class Version implements IVersionProvider {
    private static final String RECORD = "/META-INF/maven/dev.weft/weft-graal-plugin/pom.properties";

    @Override
    public String[] getVersion() throws IOException {
        Properties build = new Properties();
        try (InputStream in = Objects.requireNonNull(Version.class.getResourceAsStream(RECORD), RECORD)) {
            build.load(in);
        }
        return new String[] {"weft " + build.getProperty("version")};
    }
}
