package dev.windlass.samples.chat;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import java.util.regex.Pattern;

/** What both sides agree on. The join payload is a name, and each message is one line, both in UTF-8. */
final class ChatProtocol {
    /** A conversation needs every line, in order. */
    static final Channel LINES = Channel.of(0, Delivery.RELIABLE_IN_ORDER);

    static final int MAX_LINE_CODE_POINTS = 4096;
    static final int MAX_LINE_BYTES = 4 * MAX_LINE_CODE_POINTS;

    /** Room for a line with its name, and for the list of all members. */
    static final int LEAST_CLIENT_LIMIT_BYTES = 256 * 1024;

    static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._'-]{0,31}");
    static final String NAME_RULE =
            "a name is 1 to 32 letters, digits, spaces and ._'- and starts with a letter or digit";
    static final int BAD_NAME = 1;

    private ChatProtocol() {}
}
