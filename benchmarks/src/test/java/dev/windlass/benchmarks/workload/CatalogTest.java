package dev.windlass.benchmarks.workload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest {
    @Test
    void aFullNameSelectsOnlyItself() {
        for (Workload workload : Catalog.standard()) {
            assertEquals(List.of(workload.name()), names(workload.name()));
        }
    }

    @Test
    void firstWordsSelectAGroupAndOtherNumbersMakeANewWorkload() {
        assertEquals(List.of("game-20-5", "game-20-20"), names("game-20"));
        assertEquals(List.of("game-30-1"), names("game-30-1"));
    }

    @Test
    void unknownNamesAndImpossibleNumbersAreRefused() {
        for (String name : List.of("gam", "game-0-5", "throughput-8", "bulk-100", "crowd-0")) {
            assertThrows(IllegalArgumentException.class, () -> Catalog.select(name), name);
        }
    }

    private static List<String> names(String name) {
        return Catalog.select(name).stream().map(Workload::name).toList();
    }
}
