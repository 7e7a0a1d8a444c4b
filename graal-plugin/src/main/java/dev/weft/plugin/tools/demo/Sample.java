package dev.weft.plugin.tools.demo;

/** The workloads by name. This class loads none of their libraries. */
public enum Sample {
    SEAL(Kind.JOB, "Bouncy Castle: AES-GCM of 16 kB"),
    SCAN(Kind.JOB, "ZXing: scan a QR code"),
    UNPACK(Kind.JOB, "XZ for Java: unpack 16 kB"),
    GRAY(Kind.LOOP, "RGB to gray (a plain loop)"),
    STEREO(Kind.LOOP, "Stereo to mono (a plain loop)"),
    LUMINANCE(Kind.LOOP, "ZXing: luminance of an image"),
    HEX(Kind.LOOP, "Commons Codec: hex encoding"),
    CRC(Kind.LOOP, "XZ for Java: CRC-64"),
    AES(Kind.LOOP, "Bouncy Castle: AES-128");

    public enum Kind {
        JOB,
        LOOP
    }

    private final Kind kind;
    private final String title;

    Sample(Kind kind, String title) {
        this.kind = kind;
        this.title = title;
    }

    public Kind kind() {
        return kind;
    }

    public String title() {
        return title;
    }
}
