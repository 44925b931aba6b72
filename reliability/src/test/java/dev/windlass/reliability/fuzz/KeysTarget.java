package dev.windlass.reliability.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.reliability.ServerIdentity;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.rogue.Arena;
import dev.windlass.reliability.rogue.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Reads the input as an identity file and as a key's text, and as edits to good ones. An edit never yields another key,
 * and an error names the file, is printable and holds no secret.
 */
public final class KeysTarget {
    private static final String KEY = "wlkey1-ulnecam6txxd2faq724wilwk3t7wr4jzhjwafhgvrhj5cpsefzalwloe";
    private static final String SECRET = "wlsecret1-iu5ubnyj3muwerxfwqwpz4vikaeticprjaqmul6mhn6bbq5nngwnd7z4";
    private static final String FILE = "windlass-identity 1\n# note\npublic " + KEY + "\nsecret " + SECRET + "\n";

    private static Path file;

    private KeysTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        if (file == null) {
            file = Files.createTempFile("windlass-fuzz", ".identity");
            file.toFile().deleteOnExit();
        }
        Input in = new Input(bytes);
        switch (in.below(4)) {
            case 0 -> load(in.bytes(), false);
            case 1 -> load(edit(FILE, in), true);
            case 2 -> parse(in.bytes(), false);
            default -> parse(edit(in.flag() ? KEY : SECRET, in), true);
        }
    }

    private static byte[] edit(String good, Input in) {
        byte[] text = good.getBytes(UTF_8);
        for (int left = in.below(4); left > 0; left--) {
            int from = in.below(text.length + 1);
            int to = Math.min(text.length, from + in.u8());
            text = Bytes.join(Arrays.copyOf(text, from), in.bytes(), Arrays.copyOfRange(text, to, text.length));
        }
        return text;
    }

    private static void load(byte[] content, boolean edited) throws IOException {
        Files.write(file, content);
        try {
            checkKey(ServerIdentity.load(file).serverKey(), edited);
        } catch (IOException refused) {
            Arena.check(refused.getMessage().contains(file.toString()), "the error does not name the file");
            checkError(refused);
        }
    }

    private static void parse(byte[] content, boolean edited) {
        String text = new String(content, UTF_8);
        ServerKey key;
        try {
            key = ServerKey.parse(text);
        } catch (IllegalArgumentException refused) {
            Arena.check(refused.getMessage().startsWith("Not a server key: "), refused);
            checkError(refused);
            return;
        }
        Arena.check(text.toLowerCase(Locale.ROOT).contains(key.toString()), "the key is not the one in the text");
        checkKey(key, edited);
    }

    private static void checkKey(ServerKey key, boolean edited) {
        Arena.check(!edited || key.toString().equals(KEY), "an edit gave another key");
    }

    private static void checkError(Exception error) {
        Arena.checkPrintable(error.getMessage());
        Arena.check(!error.getMessage().contains(SECRET.substring(20, 32)), "the error quotes the secret");
    }
}
