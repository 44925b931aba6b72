package dev.windlass.samples.cli;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Quantities as people type them, in any letter case. A value that could mean two things is refused. Every
 * {@link Duration} option is converted here already; the other kinds name their converter.
 */
public final class Units {
    private static final Pattern QUANTITY = Pattern.compile("([-+]?)(\\d+\\.?\\d*|\\.\\d+)\\s*([\\p{L}%]*)");
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
    private static final long SECOND_NANOS = 1_000_000_000L;

    private Units() {}

    /** {@code 20%}, as a number from 0 to 1. */
    public static final class Share implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            Quantity quantity = Quantity.parse(text, "20%");
            BigDecimal number = quantity.number();
            if (number.compareTo(HUNDRED) > 0) {
                throw refuse(text, "is more than 100%");
            }
            if (quantity.unit().isEmpty() && number.signum() != 0) {
                String percent = plain(number) + "%";
                throw number.compareTo(BigDecimal.ONE) > 0
                        ? refuse(text, "has no unit; write " + percent)
                        : refuse(
                                text,
                                "is ambiguous; write " + percent + " or " + plain(number.multiply(HUNDRED)) + "%");
            }
            if (!quantity.unit().isEmpty() && !quantity.unit().equals("%")) {
                throw refuse(text, "is not a percentage such as 20%");
            }
            return number.movePointLeft(2).doubleValue();
        }
    }

    /** {@code 4MiB}, as bytes. A bare number is bytes. */
    public static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Quantity quantity = Quantity.parse(text, "4MiB");
            return quantity.times(
                    switch (quantity.unit()) {
                        case "", "b" -> 1;
                        case "kb" -> 1_000;
                        case "mb" -> 1_000_000;
                        case "gb" -> 1_000_000_000;
                        case "kib" -> 1 << 10;
                        case "mib" -> 1 << 20;
                        case "gib" -> 1 << 30;
                        case "k", "m", "g" -> {
                            String stem =
                                    plain(quantity.number()) + quantity.unit().toUpperCase(Locale.ROOT);
                            throw refuse(
                                    text,
                                    "is ambiguous; write " + stem + "iB (powers of 1,024) or " + stem
                                            + "B (powers of 1,000)");
                        }
                        default -> throw refuse(text, "has an unknown unit; use B, KB, KiB, MB, MiB, GB or GiB");
                    });
        }
    }

    /** A duration for an option whose name says "seconds", so that a bare number is no riddle. */
    public static final class Seconds implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Quantity quantity = Quantity.parse(text, "10");
            return quantity.unit().isEmpty() ? Duration.ofNanos(quantity.times(SECOND_NANOS)) : duration(text);
        }
    }

    /** Reads {@code 50ms}, {@code 1.5s} and the like. Only zero needs no unit. */
    public static Duration duration(String text) {
        Quantity quantity = Quantity.parse(text, "50ms or 1.5s");
        if (quantity.unit().isEmpty() && quantity.number().signum() == 0) {
            return Duration.ZERO;
        }
        String number = plain(quantity.number());
        return Duration.ofNanos(quantity.times(
                switch (quantity.unit()) {
                    case "us", "\u00b5s", "\u03bcs" -> 1_000;
                    case "ms" -> 1_000_000;
                    case "s", "sec" -> SECOND_NANOS;
                    case "m", "min" -> 60 * SECOND_NANOS;
                    case "h" -> 3600 * SECOND_NANOS;
                    case "" ->
                        throw refuse(text, "is ambiguous without a unit; write " + number + "ms or " + number + "s");
                    default -> throw refuse(text, "has an unknown unit; use us, ms, s, min or h");
                }));
    }

    /** Writes a share from 0 to 1 as it would be typed. */
    public static String percent(double share) {
        return plain(BigDecimal.valueOf(share).movePointRight(2)) + "%";
    }

    /** Returns a duration in milliseconds, with the fraction. */
    public static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }

    /** Writes a duration as it would be typed. */
    public static String describe(Duration duration) {
        long nanos = duration.toNanos();
        return nanos < SECOND_NANOS
                ? plain(BigDecimal.valueOf(nanos, 6)) + "ms"
                : plain(BigDecimal.valueOf(nanos, 9)) + "s";
    }

    static TypeConversionException refuse(String text, String cause) {
        return new TypeConversionException("'" + text + "' " + cause);
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private record Quantity(String text, BigDecimal number, String unit) {
        static Quantity parse(String text, String example) {
            if (text.contains(",")) {
                throw refuse(text, "is ambiguous: a comma may mark decimals or thousands; use a point, or no mark");
            }
            Matcher matcher = QUANTITY.matcher(text.strip());
            if (!matcher.matches()) {
                throw refuse(text, "is not a value such as " + example);
            }
            if (matcher.group(1).equals("-")) {
                throw refuse(text, "is negative");
            }
            return new Quantity(
                    text, new BigDecimal(matcher.group(2)), matcher.group(3).toLowerCase(Locale.ROOT));
        }

        long times(long factor) {
            BigDecimal product = number.multiply(BigDecimal.valueOf(factor)).setScale(0, RoundingMode.HALF_UP);
            if (product.toBigInteger().bitLength() > 62) {
                throw refuse(text, "is too large");
            }
            return product.longValue();
        }
    }
}
