package dev.windlass.samples.cli;

import java.io.Console;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Text on its way to or from a terminal. */
public final class Text {
    private Text() {}

    /** Replaces whatever could start a new line, drive the terminal or reverse the writing direction. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> safe.appendCodePoint(c == '\t' ? ' ' : isUnsafe(c) ? '\uFFFD' : c));
        return safe.toString();
    }

    /** Formats the same way in every locale. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    public static String format(String format, Object... args) {
        return String.format(Locale.ROOT, format, args);
    }

    /** Returns the locale's charset. ASCII mostly means that no locale is set, so it is widened to UTF-8. */
    public static Charset terminalCharset() {
        String name = System.getProperty("native.encoding", "UTF-8");
        Charset charset = Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.UTF_8;
        return charset.equals(StandardCharsets.US_ASCII) ? StandardCharsets.UTF_8 : charset;
    }

    /** Returns whether a person is watching: standard input and output are both a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Java 22 to 24 have a console without a terminal; isTerminal tells.
    public static boolean isTerminal() {
        Console console = System.console();
        if (console == null || "dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    private static boolean isUnsafe(int c) {
        boolean separatorOrOverride = c >= 0x2028 && c <= 0x202E;
        boolean isolate = c >= 0x2066 && c <= 0x2069;
        return Character.isISOControl(c) || separatorOrOverride || isolate;
    }
}
