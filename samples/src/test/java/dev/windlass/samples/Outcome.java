package dev.windlass.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;

/** How a command ended, and what it printed. */
public record Outcome(int exitCode, String out, String err) {
    /** Runs the command in this JVM. */
    public static Outcome of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Windlass.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new Outcome(exitCode, out.toString(), err.toString());
    }

    /** Checks the exit code, that each fragment was printed, and that no stack trace was. */
    @CanIgnoreReturnValue
    public Outcome expect(int code, String... fragments) {
        assertEquals(code, exitCode, this::toString);
        assertFalse(err.contains("\tat ") || err.contains("Exception"), this::toString);
        for (String fragment : fragments) {
            assertTrue((out + err).contains(fragment), () -> "no '" + fragment + "' in " + this);
        }
        return this;
    }

    public JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }
}
