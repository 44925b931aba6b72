package dev.windlass.samples.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonParser;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputTest {
    @Test
    void aPeersTextCannotDriveTheTerminalOrStartALine() {
        assertEquals(
                "a?[2Jb??c?d?e f",
                Text.printable("a\033[2Jb\r\nc\u009bd\u202ee\tf").replace('\uFFFD', '?'));
        assertEquals("żółw 🐢", Text.printable("żółw 🐢"));
    }

    @Test
    void jsonCarriesAnyText() {
        String text = "\"quoted\" \\ \n\0\033 żółw 🐢";
        String json = new Json().put("text", text).toString();
        assertEquals(
                text, JsonParser.parseString(json).getAsJsonObject().get("text").getAsString());
        assertEquals(Text.printable(json), json);
    }

    @Test
    void jsonWritesAMissingFigureAsNull() {
        Json json = new Json().put("a", Double.NaN).put("b", 1e8).put("c", List.of(new Json().put("d", 0.25), true));
        assertEquals("{\"a\":null,\"b\":100000000,\"c\":[{\"d\":0.25},true]}", json.toString());
    }
}
