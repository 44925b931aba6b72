package dev.windlass.reliability;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.reliability.support.X25519;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/** A key as one word: a prefix, then the key and its checksum in base 32. No error message quotes the text. */
enum KeyText {
    PUBLIC("wlkey1-"),
    SECRET("wlsecret1-");

    private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz234567";
    private static final int BITS_PER_DIGIT = 5;
    private static final int CHECKSUM_BYTES = 3;
    private static final int BODY_BYTES = X25519.KEY_BYTES + CHECKSUM_BYTES;
    private static final int DIGITS = BODY_BYTES * Byte.SIZE / BITS_PER_DIGIT;

    private final String prefix;

    KeyText(String prefix) {
        this.prefix = prefix;
    }

    /** Drops what editors, terminals and chat programs put around text without showing it. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isInvisible(text.charAt(start))) {
            start++;
        }
        while (start < end && isInvisible(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    boolean occursIn(String text) {
        return text.toLowerCase(Locale.ROOT).contains(prefix);
    }

    String write(byte[] key) {
        byte[] body = ByteBuffer.allocate(BODY_BYTES)
                .put(key)
                .put(checksum(key), 0, CHECKSUM_BYTES)
                .array();
        BigInteger bits = new BigInteger(1, body);
        StringBuilder text = new StringBuilder(prefix);
        for (int i = DIGITS - 1; i >= 0; i--) {
            text.append(ALPHABET.charAt(bits.shiftRight(i * BITS_PER_DIGIT).intValue() & 31));
        }
        return text.toString();
    }

    /** Returns the key, or throws an {@link IllegalArgumentException} whose message is a clause that says why not. */
    byte[] read(String text) {
        String word = trim(text).toLowerCase(Locale.ROOT);
        if (word.isEmpty()) {
            throw new IllegalArgumentException("it is empty");
        }
        if (!word.startsWith(prefix)) {
            throw new IllegalArgumentException(
                    word.contains(prefix)
                            ? "a quote, a label or other text comes before " + prefix + ", and the key must stand alone"
                            : "it does not start with " + prefix);
        }
        int length = prefix.length() + DIGITS;
        if (word.length() != length) {
            throw new IllegalArgumentException("it is " + (word.length() < length ? "cut short" : "too long") + ": "
                    + word.length() + " characters instead of " + length);
        }
        BigInteger bits = BigInteger.ZERO;
        for (int i = prefix.length(); i < length; i++) {
            int digit = ALPHABET.indexOf(word.charAt(i));
            if (digit < 0) {
                throw new IllegalArgumentException("character " + (i + 1) + " is not one of a-z and 2-7");
            }
            bits = bits.shiftLeft(BITS_PER_DIGIT).or(BigInteger.valueOf(digit));
        }
        byte[] key = new byte[X25519.KEY_BYTES];
        for (int i = 0; i < key.length; i++) {
            key[i] = bits.shiftRight((BODY_BYTES - 1 - i) * Byte.SIZE).byteValue();
        }
        if (!write(key).equals(word)) {
            throw new IllegalArgumentException("its checksum does not match, so a character is wrong");
        }
        return key;
    }

    /** Covers the prefix too, so that a secret cannot pass as a public key under the other prefix. */
    private byte[] checksum(byte[] key) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(prefix.getBytes(US_ASCII));
            return digest.digest(key);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java runtime has no SHA-256", e);
        }
    }

    private static boolean isInvisible(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
    }
}
