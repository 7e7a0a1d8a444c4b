package dev.weft.plugin.agent.options;

/** A fault in what the user typed. The message is one line, and complete. */
public final class BadOptionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadOptionException(String message) {
        super(message);
    }
}
