package dev.weft.plugin.tools.demo;

/** The workloads by name. This class loads none of their libraries. */
public enum Sample {
    GRAY("RGB to gray (a plain loop)"),
    STEREO("Stereo to mono (a plain loop)"),
    LUMINANCE("ZXing: luminance of an image"),
    HEX("Commons Codec: hex encoding"),
    CRC("XZ for Java: CRC-64"),
    AES("Bouncy Castle: AES-128");

    private final String title;

    Sample(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
