package dev.windlass.samples.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.TypeConversionException;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({"20%,0.2", "0,0", "0.5%,0.005", "100%,1", "' 5 % ',0.05", ".5%,0.005"})
    void readsPercentages(String text, double share) {
        assertEquals(share, new Units.Share().convert(text));
    }

    @ParameterizedTest
    @CsvSource({
        "0.2,write 0.2% or 20%",
        "1,write 1% or 100%",
        "20,write 20%",
        "101%,more than 100%",
        "-1%,negative",
        "5ms,not a percentage",
        "NaN,not a value",
        "'',not a value",
        "'1,5%',comma"
    })
    void saysWhatIsWrongWithAPercentage(String text, String cause) {
        assertRefused(cause, () -> new Units.Share().convert(text));
    }

    @ParameterizedTest
    @CsvSource({"50ms,PT0.05S", "1.5s,PT1.5S", "50MS,PT0.05S", "2 Min,PT2M", "1h,PT1H", "250us,PT0.00025S", "0,PT0S"})
    void readsDurationsAndWritesThemBack(String text, Duration duration) {
        assertEquals(duration, Units.duration(text));
        assertEquals(duration, Units.duration(Units.describe(duration)));
    }

    @ParameterizedTest
    @CsvSource({"50,write 50ms or 50s", "5%,unknown unit", "-5ms,negative", "99999999999h,too large", "1e3s,not a value"
    })
    void saysWhatIsWrongWithADuration(String text, String cause) {
        assertRefused(cause, () -> Units.duration(text));
    }

    @ParameterizedTest
    @CsvSource({"10,PT10S", "0.5,PT0.5S", "1.5s,PT1.5S", "500ms,PT0.5S"})
    void secondsNeedNoUnit(String text, Duration duration) {
        assertEquals(duration, new Units.Seconds().convert(text));
    }

    @ParameterizedTest
    @CsvSource({"4MiB,4194304", "4mib,4194304", "4MB,4000000", "1.5KiB,1536", "100,100", "100 b,100", "8GiB,8589934592"
    })
    void readsSizes(String text, long bytes) {
        assertEquals(bytes, new Units.Size().convert(text));
    }

    @ParameterizedTest
    @CsvSource({"4M,write 4MiB", "4k,4KB", "4Mbit,unknown unit", "'1,024',comma", "99999999999GiB,too large"})
    void saysWhatIsWrongWithASize(String text, String cause) {
        assertRefused(cause, () -> new Units.Size().convert(text));
    }

    static void assertRefused(String cause, Executable conversion) {
        String message = assertThrows(TypeConversionException.class, conversion).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
